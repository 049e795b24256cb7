UNWIND $paths AS path
MATCH (file:Petrilens {path: path})<-[:HAS_FILE]-(photo)
USING INDEX SEEK file:Petrilens(path)
RETURN path, file.size AS size, file.mtime_ns AS mtime_ns,
  file.sidecar_mtime_ns AS sidecar_mtime_ns, file.missing AS missing,
  photo.id AS photo, photo.setting AS setting, photo.model AS model
