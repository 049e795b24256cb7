MATCH (annotation:Petrilens {concept: $concept})
USING INDEX SEEK annotation:Petrilens(concept, truth)
WHERE annotation.truth >= $floor
RETURN count(*) AS photos
