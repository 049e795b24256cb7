MATCH (start:Petrilens&!Meta)-[arc]->(end:Petrilens&!Meta)
RETURN elementId(start), type(arc), properties(arc), elementId(end)
