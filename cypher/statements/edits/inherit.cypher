// The edited photo takes the corrections, and their undo, of each concept on which it has none.
MATCH (new:Petrilens {id: $new})-[:REPLACES]->(old:Petrilens {id: $old})
MATCH (old)-[:HAS_CORRECTION]->(correction)
WHERE NOT EXISTS { (new)-[:HAS_CORRECTION]->(own WHERE own.about = correction.about) }
CREATE (new)-[:HAS_CORRECTION]->(:Petrilens:Correction {
  about: correction.about, holds: correction.holds
})
WITH new, old, correction.about AS concept
CALL (new, old, concept) {
  MATCH (change {about: concept})-[step:CORRECTED]->(old)
  WHERE NOT EXISTS { (change)-[:CORRECTED]->(new) }
  CREATE (change)-[:CORRECTED {held: step.held}]->(new)
}
RETURN concept
