MATCH (concept:Petrilens {name: $old})
SET concept.name = $new
WITH concept
CALL (concept) {
  MATCH (concept)<-[:OF|INSTANCE_OF]-(node)
  SET node.concept = $new
}
CALL () {
  MATCH (region:Region {label: $old})
  WHERE region:Petrilens
  SET region.label = $new
}
