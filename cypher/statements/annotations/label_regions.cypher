UNWIND $rows AS row
MATCH (:Petrilens {id: row.id})-[:HAS_REGION]->(region:Petrilens)
SET region.label = row.regions[region.index][0], region.truth = row.regions[region.index][1]
