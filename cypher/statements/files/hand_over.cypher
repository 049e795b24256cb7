// No file has this size, so one that returns is read again.
UNWIND $rows AS row
MATCH (photo:Petrilens {id: row.photo})
MATCH (twin:Petrilens {id: row.twin})-[arc:HAS_FILE]->(file)
CREATE (photo)-[:HAS_FILE]->(file)
SET file.size = -1, twin.last_path = file.path
DELETE arc
