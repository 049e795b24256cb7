// Concepts and descriptor values are the places of one net, so they share their names.
CREATE CONSTRAINT petrilens_name IF NOT EXISTS FOR (n:Petrilens) REQUIRE n.name IS UNIQUE
