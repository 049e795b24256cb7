UNWIND $rows AS row
MATCH (photo:Petrilens {id: row.id})
UNWIND row.keywords AS text
MERGE (keyword:Petrilens {keyword: text})
ON CREATE SET keyword:Keyword
CREATE (photo)-[:HAS_KEYWORD]->(keyword)
