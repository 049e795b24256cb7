// Each object is a list: concept, truth, box.
UNWIND $rows AS row
MATCH (photo:Petrilens {id: row.id})
FOREACH (old IN [(photo)-[:HAS_OBJECT]->(object:Petrilens) | object] | DETACH DELETE old)
WITH photo, row
UNWIND range(0, size(row.objects) - 1) AS index
WITH photo, index, row.objects[index] AS new
MATCH (concept:Petrilens {name: new[0]})
USING INDEX SEEK concept:Petrilens(name)
CREATE (photo)-[:HAS_OBJECT]->(:Petrilens:Object {
  index: index, concept: new[0], truth: new[1], box: new[2]
})-[:INSTANCE_OF]->(concept)
