// Before files are given to their photos: where a path held another photo, which has corrections.
CALL () {
  UNWIND $rows AS row
  MATCH (file:Petrilens {path: row.path})<-[:HAS_FILE]-(old)
  USING INDEX SEEK file:Petrilens(path)
  RETURN old, row
  UNION ALL
  MATCH (old:Petrilens:Replaced)
  UNWIND [row IN $rows WHERE row.path = old.last_path] AS row
  RETURN old, row
}
WITH old, row
WHERE old.id <> row.photo AND EXISTS { (old)-[:HAS_CORRECTION]->() }
MATCH (new:Petrilens {id: row.photo})
MERGE (new)-[arc:REPLACES]->(old)
SET arc.path = row.path, arc.first_file = NOT EXISTS { (new)-[:HAS_FILE]->() }
