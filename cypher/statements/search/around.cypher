// A concept with its relations, and with the whole of each transition that it takes part in.
MATCH (concept:Petrilens&Concept {name: $name})
OPTIONAL CALL (concept) {
  MATCH (concept)-[arc:!OF]-(:Petrilens&(Concept|Value))
  RETURN arc
  UNION
  MATCH (concept)-[:INPUT|INHIBITS|OUTPUT]-(transition:Petrilens&Transition)
  MATCH (transition)-[arc:INPUT|INHIBITS|OUTPUT]-()
  RETURN arc
}
RETURN concept, arc, startNode(arc) AS start, endNode(arc) AS end
