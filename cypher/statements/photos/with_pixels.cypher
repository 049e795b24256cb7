MATCH (photo:Petrilens {pixel_id: $pixel_id})
USING INDEX SEEK photo:Petrilens(pixel_id)
RETURN photo.id AS id
ORDER BY photo.missing, id
