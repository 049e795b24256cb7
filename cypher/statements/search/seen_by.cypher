MATCH (photo:Photo:Petrilens {model: $model})
RETURN collect(photo.id) AS ids
