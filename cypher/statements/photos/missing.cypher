MATCH (photo:Petrilens:Photo {missing: true})
RETURN photo.id AS id
