MATCH (photo:Petrilens:Photo {setting: 'default'})
RETURN photo.id AS id
LIMIT 1
