UNWIND $rows AS row
MATCH (photo:Petrilens {id: row.id})
UNWIND row.annotations AS properties
MATCH (concept:Petrilens {name: properties.concept})
USING INDEX SEEK concept:Petrilens(name)
CREATE (photo)-[:HAS_ANNOTATION]->(annotation:Petrilens:Annotation {
  photo: row.id, concept: properties.concept, truth: properties.truth,
  source: properties.source, region: properties.region, extent: properties.extent
})-[:OF]->(concept)
