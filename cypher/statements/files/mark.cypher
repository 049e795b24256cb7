UNWIND $rows AS row
MATCH (file:Petrilens {path: row.path})<-[:HAS_FILE]-(photo)
USING INDEX SEEK file:Petrilens(path)
SET file.missing = row.missing
RETURN DISTINCT photo.id AS id
