// The truths of some concepts on a few photos.
UNWIND $ids AS id
MATCH (photo:Petrilens {id: id})-[:HAS_ANNOTATION]->(annotation)
USING INDEX SEEK photo:Petrilens(id)
WHERE annotation.concept IN $concepts
RETURN annotation.concept AS concept, collect(id) AS ids, collect(annotation.truth) AS truths
