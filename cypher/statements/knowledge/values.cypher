MATCH (value:Petrilens:Value)
WHERE value.name IS :: STRING NOT NULL
RETURN properties(value) AS value
