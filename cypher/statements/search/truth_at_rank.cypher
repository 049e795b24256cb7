// Ordering by both keys of the index lets Neo4j read it backward and stop early.
MATCH (annotation:Petrilens {concept: $concept})
USING INDEX SEEK annotation:Petrilens(concept, truth)
WHERE annotation.truth >= $floor
WITH annotation.concept AS concept, annotation.truth AS truth
ORDER BY concept DESC, truth DESC
SKIP $rank LIMIT 1
RETURN truth
