MATCH (node:Petrilens&(Photo|Change|Forgotten))
RETURN labels(node) AS labels
LIMIT 1
