// The paper's figure: what lies below the sky
MATCH path = (:Petrilens:Concept)-[:IS_BELOW]->(:Petrilens:Concept {name: 'sky'})
RETURN path
