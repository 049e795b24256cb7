UNWIND $rows AS row
MERGE (photo:Petrilens {id: row.id})
SET photo:Photo, photo += row, photo.stamp = coalesce(photo.stamp, 0) + 1
WITH photo
MATCH (photo)-[:HAS_REGION]->(region:Petrilens)
DETACH DELETE region
