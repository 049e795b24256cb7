// The paper's figure: kinds of water, and their parts
MATCH path = (:Petrilens:Concept)-[:IS_PART_OF]->{0,1}(:Petrilens:Concept)
  -[:IS_A]->(:Petrilens:Concept {name: 'water'})
RETURN path
