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
    object.index, object.concept, object.truth, object.box,
    COLLECT {
      MATCH (object)-[link:ON|NEXT_TO]->(other)
      RETURN [type(link), other.index, link.truth] AS relation ORDER BY relation
    },
    COUNT { (object)-[:INSTANCE_OF]->() }
  ]] AS objects,
  [(photo)-[:HAS_ANNOTATION]->(annotation) | [
    annotation.concept, annotation.truth, annotation.source, annotation.region, annotation.extent,
    annotation.counts, COUNT { (annotation)-[:OF]->() }
  ]] AS annotations
