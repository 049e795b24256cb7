UNWIND $ids AS id
MATCH (photo:Petrilens {id: id})
WHERE photo.model = $model AND photo.vector IS NOT NULL
RETURN id, photo.vector AS vector, photo.scene_vectors AS scenes
