// What an airplane is on (a figure of the paper)
MATCH path = (:Petrilens:Concept {name: 'airplane'})-[:IS_ON]->(:Petrilens:Concept)
RETURN path
