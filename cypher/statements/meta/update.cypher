MATCH (meta:Petrilens {meta: 'library'})
SET meta += $properties
