MATCH (photo:Petrilens:Replaced)
WHERE NOT EXISTS { (photo)<-[:REPLACES]-() }
RETURN photo.id AS id, photo.last_path AS last_path,
  EXISTS { (photo)-[:HAS_CORRECTION]->() } AND NOT EXISTS {
    MATCH (twin:Petrilens {pixel_id: photo.pixel_id})
    USING INDEX SEEK twin:Petrilens(pixel_id)
    WHERE NOT twin:Replaced
  } AS holds_corrections
