CREATE INDEX petrilens_photo_concept IF NOT EXISTS FOR (n:Petrilens) ON (n.photo, n.concept)
