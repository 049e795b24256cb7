// A photo that was known before and whose predecessor lives on was renamed, not edited.
MATCH (new:Petrilens)-[arc:REPLACES]->(old:Petrilens)
RETURN old.id AS old, new.id AS new, arc.path AS path,
  NOT (arc.first_file OR old:Replaced) AS renamed
