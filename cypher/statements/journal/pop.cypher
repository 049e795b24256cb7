MATCH (change:Petrilens:Change)
WITH change ORDER BY change.number DESC LIMIT 1
WITH change, change.action AS action, change.about AS about,
  change.before AS before, change.after AS after,
  [(change)-[step:CORRECTED]->(photo:Photo) | [photo.id, step.held]] AS corrections
DETACH DELETE change
RETURN action, about, before, after, corrections
