MATCH (forgotten:Petrilens:Forgotten)
WHERE forgotten.named IN $named
DETACH DELETE forgotten
