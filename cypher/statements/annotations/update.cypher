UNWIND $rows AS row
MATCH (photo:Petrilens {id: row.id})-[:HAS_ANNOTATION]->(annotation:Petrilens)
USING INDEX SEEK photo:Petrilens(id)
WITH annotation, row.annotations[annotation.concept] AS properties
WHERE properties IS NOT NULL
SET annotation += properties
