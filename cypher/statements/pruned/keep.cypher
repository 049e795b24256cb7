// A photo's corrections, their undo and its exported words wait for its image data to return.
UNWIND $ids AS id
MATCH (photo:Petrilens {id: id})
WITH photo, EXISTS { (photo)-[:HAS_CORRECTION]->() } AS corrected
WHERE (corrected OR photo.exported IS NOT NULL) AND NOT EXISTS {
  MATCH (twin:Petrilens {pixel_id: photo.pixel_id})
  USING INDEX SEEK twin:Petrilens(pixel_id)
  WHERE NOT twin.id IN $ids
}
CREATE (kept:Petrilens:Pruned {
  pixel_id: photo.pixel_id, vector: CASE WHEN corrected THEN photo.vector END,
  exported: photo.exported, keyword_paths: photo.keyword_paths,
  last_paths: CASE photo.paths WHEN [] THEN [photo.last_path] ELSE photo.paths END
})
WITH photo, kept
CALL (photo, kept) {
  MATCH (photo)-[arc:HAS_CORRECTION]->(correction)
  CREATE (kept)-[:HAS_CORRECTION]->(correction)
  DELETE arc
}
CALL (photo, kept) {
  MATCH (change)-[step:CORRECTED]->(photo)
  CREATE (change)-[copy:CORRECTED]->(kept)
  SET copy = properties(step)
}
