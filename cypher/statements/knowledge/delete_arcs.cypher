// A transition that leads nowhere goes too, with the places and transitions that only fed it.
UNWIND $elements AS element
MATCH ()-[arc]->()
WHERE elementId(arc) = element
WITH arc, startNode(arc) AS start
DELETE arc
WITH DISTINCT start
WHERE start:Transition AND NOT EXISTS { (start)-[:OUTPUT]->() }
MATCH (start) (()<-[:INPUT|INHIBITS|OUTPUT]-(:Place|Transition))* (part)
WITH DISTINCT part
WHERE NOT EXISTS { (part) (()-[:INPUT|INHIBITS|OUTPUT]->(:Place|Transition))* ()-[:OUTPUT]->(:Concept) }
DETACH DELETE part
