// A photo takes the user's word from those with the same image data.
UNWIND $ids AS id
MATCH (photo:Petrilens {id: id})
WHERE NOT EXISTS { (photo)-[:HAS_CORRECTION]->() }
MATCH (twin:Petrilens {pixel_id: photo.pixel_id})-[:HAS_CORRECTION]->(correction)
USING INDEX SEEK twin:Petrilens(pixel_id)
WITH photo, correction.about AS about, head(collect(correction)) AS correction
CREATE (photo)-[:HAS_CORRECTION]->(copy:Petrilens:Correction)
SET copy = properties(correction)
WITH correction, copy
MATCH (correction)-[:ABOUT]->(concept)
CREATE (copy)-[:ABOUT]->(concept)
