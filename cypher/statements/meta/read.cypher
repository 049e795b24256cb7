MATCH (meta:Petrilens {meta: 'library'})
RETURN properties(meta) AS meta
