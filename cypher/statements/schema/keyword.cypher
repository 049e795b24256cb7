CREATE CONSTRAINT petrilens_keyword IF NOT EXISTS FOR (n:Petrilens) REQUIRE n.keyword IS UNIQUE
