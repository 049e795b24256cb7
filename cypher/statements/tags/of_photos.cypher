// In one row, which the driver reads much faster.
UNWIND $ids AS id
MATCH (:Petrilens {id: id})-[:HAS_KEYWORD|HAS_PERSON|TAKEN_IN|HAS_TAG]->(node)
WITH node, count(*) AS photos
WHERE any(kind IN $kinds WHERE node.tag STARTS WITH kind)
RETURN collect([node.tag, node.text, node.words, photos]) AS tags
