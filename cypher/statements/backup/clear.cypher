MATCH (node:Petrilens&!Meta)
WITH node LIMIT $limit
DETACH DELETE node
RETURN count(*) AS deleted
