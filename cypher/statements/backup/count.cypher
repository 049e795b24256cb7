MATCH (node:Petrilens)
RETURN count(node) AS nodes
