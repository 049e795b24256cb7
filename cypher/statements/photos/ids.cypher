// In one row, which the driver reads much faster.
MATCH (photo:Petrilens)
WHERE photo.id > $after
WITH photo.id AS id
ORDER BY id
LIMIT $limit
RETURN collect(id) AS ids
