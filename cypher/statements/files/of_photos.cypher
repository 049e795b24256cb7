UNWIND $ids AS id
MATCH (photo:Petrilens {id: id})
RETURN id, photo.keywords AS keywords, photo.last_path AS last_path,
  [(photo)-[:HAS_FILE]->(file) | file {.path, .missing, .keywords}] AS files
