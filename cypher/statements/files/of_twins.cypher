// For each photo that has no file yet, the other photos with its image data, and their paths.
UNWIND $ids AS id
MATCH (photo:Petrilens {id: id})
WHERE photo.paths IS NULL
MATCH (twin:Petrilens {pixel_id: photo.pixel_id})
USING INDEX SEEK twin:Petrilens(pixel_id)
WHERE twin.paths <> []
RETURN id, twin.id AS twin, [(twin)-[:HAS_FILE]->(file) | file.path] AS paths
