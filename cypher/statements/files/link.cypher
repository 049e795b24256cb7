UNWIND $rows AS row
MATCH (photo:Petrilens {id: row.photo})
CREATE (photo)-[:HAS_FILE]->(:Petrilens:File {
  path: row.path, size: row.size, mtime_ns: row.mtime_ns,
  sidecar_mtime_ns: row.sidecar_mtime_ns, keywords: row.keywords, missing: false
})
RETURN DISTINCT photo.id AS id
