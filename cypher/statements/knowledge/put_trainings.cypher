UNWIND $rows AS row
MERGE (training:Petrilens:Training {dataset: row.dataset})
SET training = row
