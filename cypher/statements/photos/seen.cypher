UNWIND $ids AS id
MATCH (photo:Petrilens {id: id})
RETURN id, photo.setting AS setting, photo.model AS model
