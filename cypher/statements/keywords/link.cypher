UNWIND $rows AS row
MATCH (photo:Petrilens {id: row.id})
UNWIND row.keywords AS text
MERGE (keyword:Petrilens {tag: 'keyword:' + text})
ON CREATE SET keyword:Keyword, keyword.keyword = text
CREATE (photo)-[:HAS_KEYWORD]->(keyword)
