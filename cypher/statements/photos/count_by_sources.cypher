MATCH (photo:Petrilens:Photo)
WHERE photo.paths <> []
RETURN photo.sources AS sources, count(*) AS photos
