MATCH (change:Petrilens:Change)
RETURN change.action AS action, change.about AS about
ORDER BY change.number DESC LIMIT 1
