// In one row, which the driver reads much faster. A node knows its degree without counting.
UNWIND $kinds AS kind
MATCH (node:Petrilens) USING INDEX SEEK node:Petrilens(tag)
WHERE node.tag STARTS WITH kind
RETURN collect([node.tag, node.text, node.words, COUNT { (node)<--() }]) AS tags
