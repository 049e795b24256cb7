// `Replaced` marks a photo whose every file now holds something else.
UNWIND $rows AS row
MATCH (photo:Petrilens {id: row.id})
SET photo += row.lists, photo.paths = row.paths, photo.missing = row.missing,
  photo.last_path = row.last_path
FOREACH (_ IN CASE WHEN row.paths = [] THEN [1] ELSE [] END | SET photo:Replaced)
FOREACH (_ IN CASE WHEN row.paths <> [] AND photo:Replaced THEN [1] ELSE [] END |
  REMOVE photo:Replaced)
