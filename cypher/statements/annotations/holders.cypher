UNWIND $concepts AS concept
MATCH (annotation:Petrilens {concept: concept})
WHERE annotation.truth >= 0
RETURN DISTINCT annotation.photo AS id
