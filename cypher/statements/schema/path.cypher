// Only files have a path.
CREATE CONSTRAINT petrilens_path IF NOT EXISTS FOR (n:Petrilens) REQUIRE n.path IS UNIQUE
