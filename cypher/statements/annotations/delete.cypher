UNWIND $rows AS row
MATCH (photo:Petrilens {id: row.id})-[:HAS_ANNOTATION]->(annotation:Petrilens)
USING INDEX SEEK photo:Petrilens(id)
WHERE annotation.concept IN row.concepts
DETACH DELETE annotation
