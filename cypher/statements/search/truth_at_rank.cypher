// Ordering by the first keys of the index lets Neo4j read it backward and stop early.
MATCH (annotation:Petrilens {concept: $concept})
USING INDEX SEEK annotation:Petrilens(concept, truth, photo)
WHERE annotation.truth >= $floor AND annotation.photo IS NOT NULL
WITH annotation.concept AS concept, annotation.truth AS truth
ORDER BY concept DESC, truth DESC
SKIP $rank LIMIT 1
RETURN truth
