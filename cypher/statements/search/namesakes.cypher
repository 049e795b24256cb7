// Files whose paths differ only in what follows the stem.
UNWIND $stems AS stem
MATCH (file:Petrilens) USING INDEX SEEK file:Petrilens(path)
WHERE file.path STARTS WITH stem
WITH stem, collect(file.path) AS paths
WHERE size(paths) > 1
RETURN stem, paths
