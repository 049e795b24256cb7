MATCH (node:Petrilens&(Correction|Change))
WHERE NOT EXISTS { (node)-[:ABOUT]->() }
MATCH (concept:Petrilens {name: node.about})
CREATE (node)-[:ABOUT]->(concept)
