// The paper's figure: what an airplane is seen on
MATCH path = (:Petrilens:Concept {name: 'airplane'})-[:IS_ON]->(:Petrilens:Concept)
RETURN path
