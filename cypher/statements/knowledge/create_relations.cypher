UNWIND $rows AS row
MATCH (subject:Petrilens {name: row.subject})
MATCH (object:Petrilens {name: row.object})
CREATE (subject)-[:$(toUpper(row.relation)) {truth: row.truth, origin: row.origin}]->(object)
