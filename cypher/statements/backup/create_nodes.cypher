UNWIND $rows AS row
CREATE (node:Petrilens:$(row[1]))
SET node = row[2]
RETURN row[0] AS old, elementId(node) AS new
