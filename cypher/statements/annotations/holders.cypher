UNWIND $concepts AS concept
MATCH (annotation:Petrilens {concept: concept})
USING INDEX SEEK annotation:Petrilens(concept, truth)
WHERE annotation.truth >= 0
RETURN DISTINCT annotation.photo AS id
