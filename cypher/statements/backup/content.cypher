MATCH (node:Petrilens&(Photo|Change|Forgotten|Pruned))
RETURN labels(node) AS labels
LIMIT 1
