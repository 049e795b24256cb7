// `Replaced` marks a photo whose every file now holds something else.
// `path_text` is for an index, whose entries hold 8 KB. A star stands for any paths.
UNWIND $rows AS row
MATCH (photo:Petrilens {id: row.id})
WITH photo, row, toLower(reduce(text = '', path IN row.paths | text + '|' + path)) AS joined
SET photo += row.lists, photo.paths = row.paths, photo.missing = row.missing,
  photo.last_path = row.last_path,
  photo.file_name = last(split(replace(row.paths[0], '\\', '/'), '/')),
  photo.path_text = CASE WHEN size(joined) <= 2000 THEN joined ELSE '*' END
FOREACH (_ IN CASE WHEN row.paths = [] THEN [1] ELSE [] END | SET photo:Replaced)
FOREACH (_ IN CASE WHEN row.paths <> [] AND photo:Replaced THEN [1] ELSE [] END |
  REMOVE photo:Replaced)
