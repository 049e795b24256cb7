// The best safari photos, with their animals
MATCH (safari:Petrilens:Annotation {concept: 'safari'})
WHERE safari.truth >= 0.5 AND safari.photo IS NOT NULL
WITH safari ORDER BY safari.truth DESC LIMIT 10
MATCH (photo:Petrilens:Photo {id: safari.photo})
MATCH path = (photo)-[:HAS_ANNOTATION]->(annotation)-[:OF]->(concept)
WHERE annotation.truth >= 0.5
  AND (concept.name = 'safari' OR (concept)-[:IS_A]->(:Concept {name: 'savanna animal'}))
RETURN path
