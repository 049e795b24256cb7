MATCH (training:Petrilens:Training)
WHERE training.dataset IS :: STRING NOT NULL
RETURN properties(training) AS training
