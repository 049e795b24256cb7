MATCH (export:Petrilens:KnowledgeExport {key: $key})
RETURN export.items AS items
