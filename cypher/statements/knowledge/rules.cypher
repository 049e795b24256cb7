// Each transition, once for each concept or place that it leads to.
MATCH (transition:Petrilens:Transition)
UNWIND [(transition)-[arc:OUTPUT]->() | arc] AS arc
WITH transition, arc, endNode(arc) AS output
WHERE output:Petrilens:Place OR (output:Petrilens:Concept AND output.name IS :: STRING NOT NULL)
RETURN elementId(arc) AS element, properties(transition) AS transition, elementId(output) AS place,
  CASE WHEN output:Concept THEN output.name END AS output,
  [(transition)<-[input:INPUT|INHIBITS]-(node)
    WHERE node:Petrilens:Place OR (node:Petrilens:Concept AND node.name IS :: STRING NOT NULL) | {
      inhibits: input:INHIBITS, arc: properties(input),
      concept: CASE WHEN node:Concept THEN node.name END,
      place: CASE WHEN node:Place THEN elementId(node) END,
      properties: CASE WHEN node:Place THEN properties(node) END
    }] AS arcs
