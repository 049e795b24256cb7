// The same image data, with any metadata.
UNWIND $ids AS id
MATCH (photo:Petrilens {id: id})
MATCH (twin:Petrilens {pixel_id: photo.pixel_id})
USING INDEX SEEK twin:Petrilens(pixel_id)
WHERE twin:Photo
RETURN DISTINCT twin.id AS id
