UNWIND $rows AS row
MATCH (:Petrilens {id: row.id})-[:HAS_ANNOTATION]->(annotation:Petrilens)
WITH annotation, row.annotations[annotation.concept] AS properties
WHERE properties IS NOT NULL
SET annotation += properties
