// Below the sky (a figure of the paper)
MATCH path = (:Petrilens:Concept)-[:IS_BELOW]->(:Petrilens:Concept {name: 'sky'})
RETURN path
