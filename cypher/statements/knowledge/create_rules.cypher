UNWIND $rows AS row
MATCH (output:Petrilens {name: row.output})
CREATE (transition:Petrilens:Transition
  {truth: row.truth, look: row.look, origin: row.origin, inputs: row.inputs})
CREATE (transition)-[:OUTPUT]->(output)
WITH transition, row
UNWIND row.inputs AS name
MATCH (input:Petrilens {name: name})
CREATE (input)-[:INPUT]->(transition)
