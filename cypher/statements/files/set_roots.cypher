UNWIND $rows AS row
MATCH (file:Petrilens {path: row.path})
USING INDEX SEEK file:Petrilens(path)
SET file.root = row.root
WITH file
MATCH (photo)-[:HAS_FILE]->(file)
RETURN DISTINCT photo.id AS id
