// Outgoing only: what points at a concept is mostly annotations. The far end is filtered outside
// the pattern, or a plan made for an empty graph would try every pair of concepts.
MATCH (subject:Petrilens:Concept)
WHERE subject.name IS :: STRING NOT NULL
UNWIND [(subject)-[arc]->() | arc] AS arc
WITH subject, arc, endNode(arc) AS object
WHERE object:Petrilens&(Concept|Value) AND object.name IS :: STRING NOT NULL
RETURN elementId(arc) AS element, subject.name AS subject, toLower(type(arc)) AS relation,
  object.name AS object, toFloatOrNull(arc.truth) AS truth, toStringOrNull(arc.origin) AS origin
