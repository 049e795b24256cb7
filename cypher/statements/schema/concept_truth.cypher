CREATE INDEX petrilens_concept_truth IF NOT EXISTS FOR (n:Petrilens) ON (n.concept, n.truth)
