// Each object is a list: concept, truth, box, relations. A relation is a list: type, index, truth.
UNWIND $rows AS row
MATCH (photo:Petrilens {id: row.id})
FOREACH (old IN [(photo)-[:HAS_OBJECT]->(object:Petrilens) | object] | DETACH DELETE old)
WITH photo, row
UNWIND range(0, size(row.objects) - 1) AS index
WITH photo, index, row.objects[index] AS new
MATCH (concept:Petrilens {name: new[0]})
USING INDEX SEEK concept:Petrilens(name)
CREATE (photo)-[:HAS_OBJECT]->(object:Petrilens:Object {
  index: index, concept: new[0], truth: new[1], box: new[2]
})-[:INSTANCE_OF]->(concept)
WITH photo, collect(object) AS objects, collect([object, new[3]]) AS related
UNWIND related AS pair
UNWIND pair[1] AS relation
UNWIND [other IN objects WHERE other.index = relation[1]] AS other
WITH pair[0] AS subject, relation, other
CREATE (subject)-[:$(relation[0]) {truth: relation[2]}]->(other)
