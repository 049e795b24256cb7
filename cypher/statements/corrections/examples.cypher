MATCH (correction:Petrilens:Correction)
MATCH (photo)-[:HAS_CORRECTION]->(correction)
WHERE photo.vector IS NOT NULL
RETURN coalesce([(correction)-[:ABOUT]->(concept) | concept.name][0], correction.about) AS concept,
  properties(correction) AS correction, photo.pixel_id AS pixel_id, photo.vector AS vector
ORDER BY pixel_id, photo.id
