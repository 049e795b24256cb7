UNWIND $ids AS id
MATCH (:Petrilens {id: id})-[arc:HAS_KEYWORD]->(keyword)
DELETE arc
WITH DISTINCT keyword
WHERE NOT EXISTS { (keyword)--() }
DELETE keyword
