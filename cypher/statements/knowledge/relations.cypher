// Outgoing only: what points at a concept is mostly annotations.
MATCH (subject:Petrilens:Concept)
WHERE subject.name IS :: STRING NOT NULL
CALL (subject) {
  MATCH (subject)-[arc]->(object:Petrilens)
  WHERE (object:Concept OR object:Value) AND object.name IS :: STRING NOT NULL
  RETURN arc, object
}
RETURN elementId(arc) AS element, subject.name AS subject, toLower(type(arc)) AS relation,
  object.name AS object, toFloatOrNull(arc.truth) AS truth, toStringOrNull(arc.origin) AS origin
