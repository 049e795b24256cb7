MATCH (photo:Petrilens:Photo)
WHERE photo.paths <> []
RETURN photo.id AS id
ORDER BY photo.paths[0]
