// Water and its parts (a figure of the paper)
MATCH path = (:Petrilens:Concept)-[:IS_PART_OF]->{0,1}(:Petrilens:Concept)
  -[:IS_A]->(:Petrilens:Concept {name: 'water'})
RETURN path
