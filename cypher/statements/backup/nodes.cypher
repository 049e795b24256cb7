MATCH (node:Petrilens)
WHERE NOT node:Meta
RETURN elementId(node), labels(node), properties(node)
