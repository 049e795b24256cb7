// In one row, which the driver reads much faster.
UNWIND $ids AS id
MATCH (photo:Petrilens {id: id})
WHERE photo.duration IS NOT NULL
RETURN collect([id, photo.scene_times, photo.scene_vectors]) AS videos
