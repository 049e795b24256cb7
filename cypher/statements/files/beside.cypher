// The other files of these files' photos.
UNWIND $paths AS path
MATCH (:Petrilens {path: path})<-[:HAS_FILE]-()-[:HAS_FILE]->(file)
RETURN DISTINCT file.path AS path, file.missing AS missing
