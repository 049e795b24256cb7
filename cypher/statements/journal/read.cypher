// The newest first, from the one with this key or else alone.
MATCH (change:Petrilens:Change)
WHERE coalesce(change.undone, false) = $undone
WITH change ORDER BY change.number DESC
WITH collect(change) AS changes
WITH changes, CASE WHEN $key IS NULL THEN changes[0].number
  ELSE [change IN changes WHERE change.key = $key | change.number][0] END AS first
UNWIND [change IN changes WHERE change.number >= first] AS change
RETURN change.number AS number, change.key AS key, change.action AS action, change.about AS about,
  change.before AS before, change.after AS after,
  [(change)-[:CORRECTED]->(photo) | photo.pixel_id] AS pixel_ids
