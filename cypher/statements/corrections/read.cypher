UNWIND $ids AS id
MATCH (photo:Petrilens {id: id})-[:HAS_CORRECTION]->(correction {about: $concept})
USING INDEX SEEK photo:Petrilens(id)
RETURN id, properties(correction) AS correction
