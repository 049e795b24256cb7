// A change that is yet to be made: each step holds the verdict that `journal/swap` will put.
CALL () { MATCH (undone:Petrilens:Change {undone: true}) DETACH DELETE undone }
OPTIONAL MATCH (earlier:Petrilens:Change)
WITH coalesce(max(earlier.number), 0) + 1 AS number
CREATE (change:Petrilens:Change {
  number: number, key: $key, action: $action, about: $about,
  photos_only: $steps <> [] AND NOT $edited
})
WITH change
CALL (change) {
  UNWIND $steps AS row
  MATCH (photo:Petrilens {id: row.photo})
  CREATE (change)-[step:CORRECTED]->(photo)
  SET step = row.verdict
}
CALL (change) {
  MATCH (correction:Petrilens:Correction {about: change.about})<-[:HAS_CORRECTION]-(photo)
  WHERE $clear
  CREATE (change)-[:CORRECTED]->(photo)
}
RETURN change.number AS number
