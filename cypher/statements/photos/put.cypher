// The photo keeps the records of the sources that are not `replaced`.
UNWIND $rows AS row
MERGE (photo:Petrilens {id: row.id})
SET photo:Photo, photo += row.properties, photo.stamp = coalesce(photo.stamp, 0) + 1,
  photo.sources = row.sources +
    [kept IN coalesce(photo.sources, []) WHERE NOT split(kept, '=')[0] IN row.replaced]
