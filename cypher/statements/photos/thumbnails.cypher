// In one row, which the driver reads much faster.
MATCH (photo:Petrilens)
WHERE photo.id > $after
WITH photo ORDER BY photo.id LIMIT $limit
RETURN max(photo.id) AS last,
  collect(CASE WHEN NOT photo.missing THEN [photo.id, photo.thumbnail, size(photo.paths)] END) AS photos
