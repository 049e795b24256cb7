// An arc's end is the name of a concept, or the index of one of the rule's own nodes.
UNWIND $rows AS row
CALL (row) {
  UNWIND row.nodes AS new
  CREATE (node:Petrilens:$(new.label))
  SET node = new.properties
  RETURN collect(node) AS nodes
}
UNWIND row.arcs AS arc
OPTIONAL MATCH (from:Petrilens {name: arc.start})
OPTIONAL MATCH (to:Petrilens {name: arc.end})
WITH arc,
  CASE WHEN arc.start IS :: INTEGER THEN nodes[arc.start] ELSE from END AS start,
  CASE WHEN arc.end IS :: INTEGER THEN nodes[arc.end] ELSE to END AS end
CREATE (start)-[new:$(arc.type)]->(end)
SET new = arc.properties
