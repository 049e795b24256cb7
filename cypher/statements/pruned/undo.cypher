// Takes the last change back on pruned photos, and returns its concept if there are any.
MATCH (change:Petrilens:Change)
WITH change ORDER BY change.number DESC LIMIT 1
MATCH (change)-[step:CORRECTED]->(kept:Pruned)
WITH change, step, kept,
  [(kept)-[:HAS_CORRECTION]->(old) WHERE old.about = change.about | old] AS undone
FOREACH (old IN undone | DETACH DELETE old)
FOREACH (_ IN CASE WHEN step.held IS NULL THEN [] ELSE [1] END |
  CREATE (kept)-[:HAS_CORRECTION]->(:Petrilens:Correction {about: change.about, holds: step.held}))
RETURN DISTINCT change.about AS concept
