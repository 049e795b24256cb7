UNWIND $ids AS id
MATCH (photo:Petrilens {id: id})
RETURN id, photo.last_path AS last_path, [name IN $names | photo[name]] AS lists,
  [(photo)-[:HAS_FILE]->(file) | properties(file)] AS files
