UNWIND $rows AS row
MATCH (start) WHERE elementId(start) = row[0]
MATCH (end) WHERE elementId(end) = row[3]
CREATE (start)-[arc:$(row[1])]->(end)
SET arc = row[2]
