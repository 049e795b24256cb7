// What makes a safari
MATCH (goal:Petrilens:Concept)
WHERE goal.name IN ['safari', 'savanna']
CALL (goal) {
  MATCH path = (:Petrilens:Concept)-[:INPUT]->(:Transition)-[:OUTPUT]->(goal)
  RETURN path
  UNION
  MATCH path = (:Petrilens:Concept)-[:IS_PART_OF]->(goal)
  RETURN path
  UNION
  MATCH path = (:Petrilens:Concept)-[:IS_A]->(part:Petrilens:Concept {name: 'savanna animal'})
  RETURN path
}
RETURN DISTINCT path
