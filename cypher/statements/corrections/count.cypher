MATCH (correction:Petrilens:Correction)
RETURN coalesce([(correction)-[:ABOUT]->(concept) | concept.name][0], correction.about) AS concept,
  count(*) AS corrections
