// A photo's relatives have the same image data, or lay at the same path.
UNWIND $rows AS row
MATCH (photo:Petrilens {id: row.photo})
MATCH (twin:Petrilens {pixel_id: photo.pixel_id})
USING INDEX SEEK twin:Petrilens(pixel_id)
WITH row, photo, collect([twin.exported, twin.keyword_paths]) AS twins,
  head(collect(CASE WHEN twin.keywords IS NOT NULL THEN twin END)) AS tagged
OPTIONAL MATCH (file:Petrilens {path: row.path})<-[:HAS_FILE]-(previous)
USING INDEX SEEK file:Petrilens(path)
WITH row, twins + [[previous.exported, previous.keyword_paths]] AS relatives,
  coalesce(file, tagged, photo) AS earlier
RETURN row.photo AS photo, row.path AS path, relatives,
  earlier {.keywords, .keyword_paths, .metadata} AS earlier
