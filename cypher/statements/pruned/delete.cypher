// Returns the concepts that lose a correction.
UNWIND $pixel_ids AS pixel_id
MATCH (kept:Petrilens {pixel_id: pixel_id})
USING INDEX SEEK kept:Petrilens(pixel_id)
WHERE kept:Pruned
WITH kept, [(kept)-[:HAS_CORRECTION]->(correction) | correction] AS corrections
WITH kept, corrections, [correction IN corrections | correction.about] AS concepts
FOREACH (correction IN corrections | DETACH DELETE correction)
DETACH DELETE kept
WITH concepts
UNWIND concepts AS concept
RETURN DISTINCT concept
