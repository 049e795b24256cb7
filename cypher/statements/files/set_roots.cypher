UNWIND $rows AS row
MATCH (file:Petrilens {path: row.path})
USING INDEX SEEK file:Petrilens(path)
SET file.root = row.root
