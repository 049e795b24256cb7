// Only photos have an id.
CREATE CONSTRAINT petrilens_id IF NOT EXISTS FOR (n:Petrilens) REQUIRE n.id IS UNIQUE
