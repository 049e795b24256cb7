UNWIND $ids AS id
MATCH (photo:Petrilens {id: id})
RETURN id, photo.stamp AS stamp, photo.setting AS setting, photo.model AS model,
  photo.layout AS layout, photo.vector AS vector, photo.region_vectors AS region_vectors,
  photo.keywords AS keywords,
  [(photo)-[:HAS_CORRECTION]->(correction) | [
    coalesce([(correction)-[:ABOUT]->(concept) | concept.name][0], correction.about),
    correction.holds
  ]] AS corrections,
  [(photo)-[:HAS_REGION]->(region) | [region.index, region.label, region.truth]] AS regions,
  [(photo)-[:HAS_ANNOTATION]->(annotation) | [
    annotation.concept, annotation.truth, annotation.source, annotation.region, annotation.extent,
    COUNT { (annotation)-[:OF]->() }
  ]] AS annotations
