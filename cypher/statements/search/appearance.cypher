// What a concept looks like: its own phrases and those of its nearest kinds, and its examples.
MATCH (concept:Petrilens {name: $name})
RETURN COLLECT {
  MATCH (concept)<-[:IS_A*0..2]-(kind)
  UNWIND kind.looks AS look
  WITH DISTINCT look WHERE look IS :: STRING
  RETURN look ORDER BY look LIMIT 200
} AS looks, COLLECT {
  MATCH (concept)<-[:ABOUT]-({holds: true})<-[:HAS_CORRECTION]-(photo)
  WHERE photo.vector IS NOT NULL
  RETURN photo.vector ORDER BY photo.pixel_id LIMIT 50
} AS examples
