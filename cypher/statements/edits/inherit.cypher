// The edited photo takes the corrections, and their undo, of each concept on which it has none.
MATCH (new:Petrilens {id: $new})-[:REPLACES]->(old:Petrilens {id: $old})
MATCH (old)-[:HAS_CORRECTION]->(correction)
WHERE NOT EXISTS { (new)-[:HAS_CORRECTION]->(own WHERE own.about = correction.about) }
CREATE (new)-[:HAS_CORRECTION]->(copy:Petrilens:Correction)
SET copy = correction {.*, box: null} // It may have been turned or cropped.
WITH new, old, correction.about AS concept
CALL (new, old, concept) {
  MATCH (change {about: concept})-[step:CORRECTED]->(old)
  WHERE NOT EXISTS { (change)-[:CORRECTED]->(new) }
  CREATE (change)-[again:CORRECTED]->(new)
  SET again = step {.*, box: null}
}
RETURN concept
