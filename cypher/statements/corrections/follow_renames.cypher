MATCH (node:Petrilens&(Correction|Change))-[:ABOUT]->(concept:Petrilens)
WHERE node.about <> concept.name
SET node.about = concept.name
