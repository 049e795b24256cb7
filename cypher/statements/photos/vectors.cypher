UNWIND $ids AS id
MATCH (photo:Petrilens {id: id})
RETURN id, photo.setting AS setting, photo.model AS model, photo.vector AS vector,
  photo.region_vectors AS region_vectors, photo.keywords AS keywords
