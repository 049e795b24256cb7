// The paper's figure: the descriptor values of sky, once `load` has learnt them
MATCH path = (:Petrilens:Concept {name: 'sky'})-[arc]->(:Petrilens:Value)
RETURN path
ORDER BY arc.truth DESC
LIMIT 40
