UNWIND $rows AS row
MATCH (photo:Petrilens {id: row.id})
UNWIND row.regions AS properties
CREATE (photo)-[:HAS_REGION]->(region:Petrilens:Region)
SET region = properties
