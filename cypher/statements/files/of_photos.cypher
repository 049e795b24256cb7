UNWIND $ids AS id
MATCH (photo:Petrilens {id: id})
RETURN id, photo.last_path AS last_path, photo.paths AS paths,
  [name IN $names | photo[name]] AS lists,
  [(photo)-[:HAS_KEYWORD|HAS_PERSON|TAKEN_IN|HAS_TAG]->(node) | node.tag] AS tags,
  [(photo)-[:HAS_FILE]->(file) | properties(file)] AS files
