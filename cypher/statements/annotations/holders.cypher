UNWIND $concepts AS concept
MATCH (annotation:Petrilens {concept: concept})
USING INDEX SEEK annotation:Petrilens(concept, truth, photo)
WHERE annotation.truth >= 0 AND annotation.photo IS NOT NULL
RETURN DISTINCT annotation.photo AS id
