// In one row, which the driver reads much faster.
UNWIND $concepts AS concept
MATCH (annotation:Petrilens {concept: concept})
USING INDEX SEEK annotation:Petrilens(concept, truth, photo)
WHERE annotation.truth >= $min_truth AND annotation.photo IS NOT NULL
RETURN collect(annotation.photo) AS ids
