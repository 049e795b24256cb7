// In one row, which the driver reads much faster.
MATCH (photo:Petrilens) USING INDEX photo:Petrilens(id)
WHERE photo.id IS NOT NULL
RETURN collect([photo.id, photo.taken, photo.paths]) AS photos
