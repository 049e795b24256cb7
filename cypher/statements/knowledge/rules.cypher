MATCH (transition:Petrilens:Transition)
MATCH (transition)-[arc:OUTPUT]->(output:Petrilens:Concept)
WHERE output.name IS :: STRING NOT NULL
RETURN elementId(arc) AS element, output.name AS output, properties(transition) AS transition,
  [(input:Petrilens:Concept)-[:INPUT]->(transition)
    WHERE input.name IS :: STRING NOT NULL | input.name] AS inputs
