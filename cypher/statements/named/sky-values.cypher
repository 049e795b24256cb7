// Descriptor values of sky, after `load` (a figure of the paper)
MATCH path = (:Petrilens:Concept {name: 'sky'})-[arc]->(:Petrilens:Value)
RETURN path
ORDER BY arc.truth DESC
LIMIT 40
