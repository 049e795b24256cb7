MATCH (photo:Petrilens)
WHERE photo.id > $after
RETURN photo.id AS id
ORDER BY id
LIMIT $limit
