// The other files of these files' photos.
UNWIND $paths AS path
MATCH (named:Petrilens {path: path})<-[:HAS_FILE]-()-[:HAS_FILE]->(file)
USING INDEX SEEK named:Petrilens(path)
RETURN DISTINCT file.path AS path, file.missing AS missing
