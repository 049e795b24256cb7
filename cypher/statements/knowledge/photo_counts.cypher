MATCH (concept:Petrilens:Concept)
CALL (concept) {
  MATCH (annotation:Petrilens {concept: concept.name})
  USING INDEX SEEK annotation:Petrilens(concept, truth)
  WHERE annotation.truth >= $min_truth
  RETURN count(*) AS photos
}
RETURN concept.name AS concept, photos
