// Things most often seen together, in up to 5,000 photos
MATCH (photo:Petrilens:Photo)
WITH photo LIMIT 5000
WITH [(photo)-[:HAS_ANNOTATION]->(annotation)-[:OF]->(concept)
  WHERE annotation.truth >= 0.5 AND concept.kind = 'image' | concept.name] AS names
UNWIND names AS first
UNWIND names AS second
WITH first, second
WHERE first < second
RETURN first, second, count(*) AS photos
ORDER BY photos DESC, first, second
LIMIT 25
