MATCH (transition:Petrilens:Transition)
UNWIND [(transition)-[arc:OUTPUT]->() | arc] AS arc
WITH transition, arc, endNode(arc) AS output
WHERE output:Petrilens:Concept AND output.name IS :: STRING NOT NULL
RETURN elementId(arc) AS element, output.name AS output, properties(transition) AS transition,
  [input IN [(transition)<-[:INPUT]-(node) | node]
    WHERE input:Petrilens:Concept AND input.name IS :: STRING NOT NULL | input.name] AS inputs
