UNWIND $paths AS path
MATCH (file:Petrilens {path: path})<-[:HAS_FILE]-(photo)
USING INDEX SEEK file:Petrilens(path)
SET photo.last_path = path
DETACH DELETE file
RETURN DISTINCT photo.id AS id
