UNWIND $names AS name
MATCH (concept:Petrilens {name: name})
RETURN properties(concept) AS concept
