MATCH (photo:Petrilens&(Photo|Pruned))
UNWIND photo.exported AS word
RETURN DISTINCT word
