UNWIND $ids AS id
MATCH (photo:Petrilens {id: id})
WITH photo,
  [(photo)-[:HAS_FILE|HAS_REGION|HAS_OBJECT|HAS_ANNOTATION|HAS_CORRECTION]->(part:Petrilens) | part] AS parts
FOREACH (part IN parts | DETACH DELETE part)
DETACH DELETE photo
