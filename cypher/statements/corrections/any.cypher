MATCH (correction:Petrilens:Correction)
RETURN true AS found
LIMIT 1
