UNWIND $rows AS row
MATCH (photo:Petrilens {id: row.id})
UNWIND row.regions AS properties
CREATE (photo)-[:HAS_REGION]->(:Petrilens:Region {
  index: properties.index, mask: properties.mask, descriptors: properties.descriptors
})
