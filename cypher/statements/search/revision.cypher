// What the caches of names and of photo vectors are checked against.
OPTIONAL MATCH (meta:Petrilens {meta: 'library'})
RETURN meta.revision AS knowledge, meta.photos_revision AS photos
