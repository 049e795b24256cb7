MERGE (export:Petrilens:KnowledgeExport {key: $key})
SET export.items = $items, export.time = timestamp()
WITH count(*) AS written
MATCH (old:Petrilens:KnowledgeExport)
WITH old ORDER BY old.time DESC SKIP $kept
DELETE old
