// The photos with no correction whose truths lie nearest to the cut-off, on either side.
CALL () {
  MATCH (annotation:Petrilens {concept: $concept})
  USING INDEX SEEK annotation:Petrilens(concept, truth, photo)
  WHERE annotation.truth >= $cut_off AND annotation.photo IS NOT NULL AND annotation.truth < 1
  RETURN annotation.photo AS id, annotation.truth AS truth ORDER BY truth LIMIT $most
  UNION
  MATCH (annotation:Petrilens {concept: $concept})
  USING INDEX SEEK annotation:Petrilens(concept, truth, photo)
  WHERE annotation.truth < $cut_off AND annotation.photo IS NOT NULL
  RETURN annotation.photo AS id, annotation.truth AS truth ORDER BY truth DESC LIMIT $most
}
MATCH (photo:Petrilens {id: id})
WHERE NOT coalesce(photo.missing, false)
  AND NOT EXISTS { (photo)-[:HAS_CORRECTION]->()-[:ABOUT]->({name: $concept}) }
RETURN id, truth, photo.paths AS paths, photo.taken AS taken
ORDER BY abs(truth - $cut_off), id
