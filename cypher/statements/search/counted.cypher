// A concept's kinds, whether any has objects, its ancestors from the nearest, and whether the
// detector has run in this library or may yet.
MATCH (concept:Petrilens {name: $name})
RETURN
  COLLECT { MATCH (concept)<-[:IS_A*0..]-(kind) RETURN DISTINCT kind.name } AS kinds,
  EXISTS { (concept)<-[:IS_A*0..]-(kind) WHERE COUNT { (kind)<-[:INSTANCE_OF]-() } > 0 } AS seen,
  COLLECT {
    MATCH path = (concept)-[:IS_A*1..]->(parent)
    RETURN parent.name ORDER BY length(path), parent.name
  } AS parents,
  EXISTS { MATCH (:Object) } OR NOT EXISTS { MATCH (:Photo) } AS detected
