OPTIONAL MATCH (earlier:Petrilens:Change)
WITH coalesce(max(earlier.number), 0) + 1 AS number
CREATE (change:Petrilens:Change {
  number: number, action: $action, about: $about, before: $before, after: $after,
  photos_only: $corrections <> [] AND $before IS NULL AND $after IS NULL
})
WITH change
UNWIND $corrections AS row
MATCH (photo:Petrilens {id: row.photo})
CREATE (change)-[:CORRECTED {held: row.held}]->(photo)
