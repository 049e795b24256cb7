UNWIND $elements AS element
MATCH ()-[arc]->()
WHERE elementId(arc) = element
WITH arc, startNode(arc) AS start
DELETE arc
WITH DISTINCT start
WHERE start:Transition AND NOT EXISTS { (start)-[:OUTPUT]->() }
DETACH DELETE start
