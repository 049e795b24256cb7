MATCH (correction:Petrilens:Correction)
WHERE $pruned OR NOT EXISTS { (correction)<-[:HAS_CORRECTION]-(:Pruned) }
RETURN coalesce([(correction)-[:ABOUT]->(concept) | concept.name][0], correction.about) AS concept,
  count(*) AS corrections
