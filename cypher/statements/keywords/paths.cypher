UNWIND $ids AS id
MATCH (photo:Petrilens {id: id})
WHERE photo.keyword_paths IS NOT NULL
RETURN id, photo.keyword_paths AS paths
