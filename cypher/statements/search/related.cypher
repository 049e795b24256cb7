UNWIND $ids AS id
MATCH (photo:Petrilens {id: id})-[:HAS_ANNOTATION]->(annotation)
USING INDEX SEEK photo:Petrilens(id)
WHERE annotation.truth >= $floor
RETURN annotation.concept AS concept, count(*) AS photos
ORDER BY photos DESC, concept
LIMIT $limit
