MATCH (photo:Petrilens) USING INDEX photo:Petrilens(id)
WHERE photo.id IS NOT NULL AND photo.taken IS NULL AND photo.paths <> []
RETURN photo.id AS id, 1.0 AS truth, photo.paths AS paths, null AS taken
ORDER BY paths[0], id
LIMIT $limit
