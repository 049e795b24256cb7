// A concept that comes back finds the annotations that outlived its node.
UNWIND $rows AS row
MERGE (concept:Petrilens {name: row.name})
SET concept:Concept, concept += row
WITH concept
WHERE NOT EXISTS { (concept)<-[:OF]-() }
MATCH (annotation:Petrilens:Annotation {concept: concept.name})
USING INDEX SEEK annotation:Petrilens(concept, truth, photo)
WHERE annotation.truth >= 0 AND annotation.photo IS NOT NULL
  AND NOT EXISTS { (annotation)-[:OF]->() }
CREATE (annotation)-[:OF]->(concept)
