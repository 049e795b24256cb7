MATCH (forgotten:Petrilens:Forgotten)
RETURN forgotten.named AS named, forgotten.marks AS marks
