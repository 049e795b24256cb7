UNWIND $ids AS id
MATCH (photo:Petrilens {id: id})-[:HAS_CORRECTION]->(correction)
USING INDEX SEEK photo:Petrilens(id)
RETURN coalesce([(correction)-[:ABOUT]->(concept) | concept.name][0], correction.about) AS concept,
  photo.vector AS vector, properties(correction) AS correction
