MATCH (:Petrilens {path: $path})<-[:HAS_FILE]-(photo:Petrilens)
RETURN photo.id AS id
