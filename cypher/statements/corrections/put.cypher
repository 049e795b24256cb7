// `holds` is true for a confirmation, false for a rejection and null for neither.
UNWIND $rows AS row
MATCH (photo:Petrilens {id: row.photo})
WITH photo, row,
  [(photo)-[:HAS_CORRECTION]->(old {about: $concept}) | old] AS earlier
WITH photo, row, earlier, earlier[0].holds AS held
FOREACH (old IN earlier | DETACH DELETE old)
FOREACH (_ IN CASE WHEN row.holds IS NULL THEN [] ELSE [1] END |
  CREATE (photo)-[:HAS_CORRECTION]->(:Petrilens:Correction {about: $concept, holds: row.holds}))
RETURN row.photo AS photo, held
