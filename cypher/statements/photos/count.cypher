MATCH (photo:Petrilens)
WHERE photo.id IS NOT NULL
RETURN count(*) AS photos
