// Drops the oldest changes, and those whose photos have all left the library.
MATCH (change:Petrilens:Change)
WITH change ORDER BY change.number DESC
WITH collect(change) AS changes
UNWIND range(0, size(changes) - 1) AS age
WITH changes[age] AS change, age
WHERE age >= $depth OR (change.photos_only AND NOT EXISTS { (change)-[:CORRECTED]->() })
DETACH DELETE change
