UNWIND $rows AS row
MATCH (photo:Petrilens {id: row.id})-[:HAS_REGION]->(region:Petrilens)
USING INDEX SEEK photo:Petrilens(id)
SET region.label = row.regions[region.index][0], region.truth = row.regions[region.index][1]
