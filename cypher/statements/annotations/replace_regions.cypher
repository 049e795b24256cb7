// Each region is a list: label, truth, mask, descriptors.
UNWIND $rows AS row
MATCH (photo:Petrilens {id: row.id})
FOREACH (old IN [(photo)-[:HAS_REGION]->(region:Petrilens) | region] | DETACH DELETE old)
WITH photo, row
UNWIND range(0, size(row.regions) - 1) AS index
WITH photo, index, row.regions[index] AS new
CREATE (photo)-[:HAS_REGION]->(:Petrilens:Region {
  index: index, label: new[0], truth: new[1], mask: new[2], descriptors: new[3]
})
