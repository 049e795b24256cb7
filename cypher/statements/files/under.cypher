UNWIND $prefixes AS prefix
MATCH (file:Petrilens) USING INDEX SEEK file:Petrilens(path)
WHERE file.path STARTS WITH prefix
RETURN file.path AS path, file.missing AS missing
