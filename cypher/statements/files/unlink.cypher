UNWIND $paths AS path
MATCH (file:Petrilens {path: path})<-[:HAS_FILE]-(photo)
SET photo.last_path = path
DETACH DELETE file
RETURN DISTINCT photo.id AS id
