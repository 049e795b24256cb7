UNWIND $ids AS id
MATCH (photo:Petrilens {id: id})
MATCH (twin:Petrilens {pixel_id: photo.pixel_id})<-[step:CORRECTED]-(change:Petrilens:Change)
USING INDEX SEEK twin:Petrilens(pixel_id)
WHERE NOT EXISTS { (change)-[:CORRECTED]->(photo) }
WITH photo, change, head(collect(step)) AS step
CREATE (change)-[copy:CORRECTED]->(photo)
SET copy = properties(step)
