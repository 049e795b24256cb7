MATCH (training:Petrilens:Training)
WHERE training.dataset IN $names
DETACH DELETE training
