CREATE INDEX petrilens_taken IF NOT EXISTS FOR (n:Petrilens) ON (n.taken)
