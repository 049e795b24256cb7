UNWIND $ids AS id
MATCH (:Petrilens {id: id})-[:HAS_CORRECTION]->(correction)
RETURN DISTINCT
  coalesce([(correction)-[:ABOUT]->(concept) | concept.name][0], correction.about) AS concept
