UNWIND $rows AS row
MATCH (:Petrilens {id: row.id})-[:HAS_ANNOTATION]->(annotation:Petrilens)
WHERE annotation.concept IN row.concepts
DETACH DELETE annotation
