UNWIND $ids AS id
MATCH (photo:Petrilens {id: id})
RETURN properties(photo) AS properties,
  [(photo)-[:HAS_CORRECTION]->(correction) | [
    coalesce([(correction)-[:ABOUT]->(concept) | concept.name][0], correction.about),
    correction.holds
  ]] AS corrections,
  [(photo)-[:HAS_REGION]->(region) | [
    region.index, region.label, region.truth, region.mask
  ]] AS regions,
  [(photo)-[:HAS_OBJECT]->(object) | [
    object.index, object.concept, object.truth, object.box, COUNT { (object)-[:INSTANCE_OF]->() }
  ]] AS objects,
  [(photo)-[:HAS_ANNOTATION]->(annotation) | [
    annotation.concept, annotation.truth, annotation.source, annotation.region, annotation.extent,
    COUNT { (annotation)-[:OF]->() }
  ]] AS annotations
