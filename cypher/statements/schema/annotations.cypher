CREATE INDEX petrilens_annotations IF NOT EXISTS
FOR (n:Petrilens) ON (n.concept, n.truth, n.photo)
