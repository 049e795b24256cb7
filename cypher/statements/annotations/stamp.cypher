// Returns only the photos that nobody has written since they were read.
UNWIND $rows AS row
MATCH (photo:Petrilens {id: row.id})
WHERE photo.stamp = row.stamp
SET photo.stamp = row.stamp + 1
RETURN row.id AS id
