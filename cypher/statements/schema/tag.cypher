// A tag is a kind and a folded text, such as 'keyword:rose'.
CREATE CONSTRAINT petrilens_tag IF NOT EXISTS FOR (n:Petrilens) REQUIRE n.tag IS UNIQUE
