// Reading a whole index is far quicker than reading a property of every photo.
CREATE INDEX petrilens_path_text IF NOT EXISTS FOR (n:Petrilens) ON (n.path_text)
