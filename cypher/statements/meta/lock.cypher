// Setting a property takes the node's write lock.
MATCH (meta:Petrilens {meta: 'library'})
SET meta.lock = true
REMOVE meta.lock
RETURN properties(meta) AS meta
