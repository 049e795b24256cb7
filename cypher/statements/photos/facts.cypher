UNWIND $ids AS id
MATCH (photo:Petrilens {id: id})
RETURN photo {.id, .pixel_id, .paths, .last_path, .missing, .width, .height, .taken} AS photo,
  COUNT { (photo)-[:HAS_CORRECTION]->() } AS corrections
