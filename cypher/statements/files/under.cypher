MATCH (file:Petrilens)
WHERE file.path STARTS WITH $prefix
RETURN file.path AS path, file.missing AS missing
