MATCH (photo:Petrilens {pixel_id: $pixel_id})
USING INDEX SEEK photo:Petrilens(pixel_id)
WHERE photo:Photo
RETURN photo.id AS id
ORDER BY photo.missing, id
