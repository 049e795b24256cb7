UNWIND $ids AS id
MATCH (photo:Petrilens {id: id})
RETURN id, photo.sources AS sources
