// In one row, which the driver reads much faster.
UNWIND $ids AS id
MATCH (photo:Petrilens {id: id})
RETURN collect([
  id, photo.width, photo.height, photo.duration, photo.metadata,
  [(photo)-[:HAS_FILE]->(file {missing: false}) | [file.path, file.size]]
]) AS photos
