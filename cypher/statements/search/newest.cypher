// The index has this order, so only the newest are read.
MATCH (photo:Petrilens) USING INDEX photo:Petrilens(taken)
WHERE photo.taken >= '' AND photo.paths <> []
RETURN photo.id AS id, 1.0 AS truth, photo.paths AS paths, photo.taken AS taken
ORDER BY taken DESC, paths[0], id
LIMIT $limit
