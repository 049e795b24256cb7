UNWIND $rows AS row
MATCH (photo:Petrilens {id: row.photo})
CREATE (photo)-[:HAS_FILE]->(file:Petrilens:File)
SET file = row.properties
RETURN DISTINCT photo.id AS id
