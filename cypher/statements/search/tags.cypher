// Those of some tags that photos have, and those of some parts that lie in a tag of their kind.
RETURN COLLECT {
  UNWIND $tags AS tag
  MATCH (:Petrilens {tag: tag})
  RETURN tag
} AS tags, COLLECT {
  UNWIND $kinds AS kind
  MATCH (node:Petrilens) USING INDEX SEEK node:Petrilens(tag)
  WHERE node.tag STARTS WITH kind
  WITH kind, node.words AS words
  UNWIND [part IN $parts WHERE part[0] = kind AND words CONTAINS part[1]] AS part
  RETURN DISTINCT part
} AS parts
