MATCH (concept:Petrilens:Concept)
WHERE concept.name IS :: STRING NOT NULL
RETURN properties(concept) AS concept
