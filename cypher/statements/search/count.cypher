MATCH (annotation:Petrilens {concept: $concept})
USING INDEX SEEK annotation:Petrilens(concept, truth, photo)
WHERE annotation.truth >= $floor AND annotation.photo IS NOT NULL
WITH annotation LIMIT $most
RETURN count(*) AS photos
