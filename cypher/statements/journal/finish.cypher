// Puts a change that was just made or taken back on top, with what would reverse that.
MATCH (other:Petrilens:Change)
WITH max(other.number) AS top
MATCH (change:Petrilens:Change {number: $number})
SET change.number = top + 1, change.key = $key, change.undone = $undone,
  change.before = $before, change.after = $after
