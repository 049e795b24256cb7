// In one row, which the driver reads much faster.
UNWIND $ids AS id
MATCH (photo:Petrilens {id: id})
RETURN collect(properties(photo)) AS photos
