// In one row, which the driver reads much faster.
UNWIND $paths AS path
MATCH (file:Petrilens {path: path})<-[:HAS_FILE]-(photo)
USING INDEX SEEK file:Petrilens(path)
RETURN collect([
  path, file.size, file.mtime_ns, file.sidecar_mtime_ns, file.missing,
  file.root, photo.id, file.sources + photo.sources
]) AS files
