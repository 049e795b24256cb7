// A row with no list of tags takes them all.
UNWIND $rows AS row
MATCH (:Petrilens {id: row.id})-[arc:HAS_KEYWORD|HAS_PERSON|TAKEN_IN|HAS_TAG]->(node)
WHERE row.tags IS NULL OR node.tag IN row.tags
DELETE arc
WITH DISTINCT node
WHERE NOT EXISTS { (node)--() }
DELETE node
