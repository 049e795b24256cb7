// The truths of some concepts on many photos.
UNWIND $concepts AS concept
MATCH (annotation:Petrilens {concept: concept})
USING INDEX SEEK annotation:Petrilens(concept, truth, photo)
WHERE annotation.truth >= 0 AND annotation.photo IS NOT NULL AND annotation.photo IN $ids
RETURN concept, collect(annotation.photo) AS ids, collect(annotation.truth) AS truths
