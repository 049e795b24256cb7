// From the store's own count, so in a shared database it may include other programs' photos.
MATCH (:Photo)
RETURN count(*) AS photos
