UNWIND $names AS name
MATCH (place:Petrilens {name: name})
DETACH DELETE place
