MATCH (concept:Petrilens:Concept)
CALL (concept) {
  MATCH (annotation:Petrilens {concept: concept.name})
  USING INDEX SEEK annotation:Petrilens(concept, truth, photo)
  WHERE annotation.truth >= $min_truth AND annotation.photo IS NOT NULL
  RETURN count(*) AS photos
}
RETURN concept.name AS concept, photos
