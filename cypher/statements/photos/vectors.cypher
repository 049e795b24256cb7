// In one row, which the driver reads much faster.
UNWIND $ids AS id
MATCH (photo:Petrilens {id: id})
RETURN collect([
  id, photo.setting, photo.model, photo.vector, photo.region_vectors, photo.keywords
]) AS photos
