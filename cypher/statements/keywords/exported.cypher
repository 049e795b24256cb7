MATCH (photo:Petrilens:Photo)
UNWIND photo.exported AS word
RETURN DISTINCT word
