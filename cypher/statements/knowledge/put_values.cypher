UNWIND $rows AS row
MERGE (value:Petrilens {name: row.name})
SET value:Value, value = row
