// An overwritten photo keeps only the corrections that its successor does not have.
MATCH (new:Petrilens {id: $new})-[:REPLACES]->(old:Petrilens:Replaced {id: $old})
MATCH (old)-[:HAS_CORRECTION]->(correction)
WHERE EXISTS {
  (new)-[:HAS_CORRECTION]->(own WHERE own.about = correction.about AND own.holds = correction.holds)
}
DETACH DELETE correction
