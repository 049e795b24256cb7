CREATE INDEX petrilens_pixel_id IF NOT EXISTS FOR (n:Petrilens) ON (n.pixel_id)
