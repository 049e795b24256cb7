// Exchanges each step's verdict with the photo's own, and so makes a change or takes it back.
MATCH (change:Petrilens:Change {number: $number})-[step:CORRECTED]->(photo)
WITH change, step, photo, properties(step) AS wanted,
  [(photo)-[:HAS_CORRECTION]->(old WHERE old.about = change.about) | old] AS earlier
WITH change, step, photo, wanted, earlier, coalesce(properties(earlier[0]), {}) AS had
FOREACH (old IN earlier | DETACH DELETE old)
FOREACH (_ IN CASE WHEN wanted.held IS NULL THEN [] ELSE [1] END |
  CREATE (photo)-[:HAS_CORRECTION]->(new:Petrilens:Correction)
  SET new = wanted {.*, about: change.about, holds: wanted.held, held: null})
SET step = had {.*, held: had.holds, about: null, holds: null}
RETURN photo.id AS id, change.about AS concept, photo.vector AS vector,
  [verdict IN [had, wanted] WHERE verdict <> {}] AS verdicts
