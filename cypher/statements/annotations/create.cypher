// Each annotation is a list: concept, truth, source, region, extent, counts.
UNWIND $rows AS row
MATCH (photo:Petrilens {id: row.id})
UNWIND row.annotations AS new
MATCH (concept:Petrilens {name: new[0]})
USING INDEX SEEK concept:Petrilens(name)
CREATE (photo)-[:HAS_ANNOTATION]->(annotation:Petrilens:Annotation {
  concept: new[0], truth: new[1], photo: row.id, extent: new[4], region: new[3], source: new[2],
  counts: new[5]
})-[:OF]->(concept)
