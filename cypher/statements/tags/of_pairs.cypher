// The tags of RAWs and of the photos that a camera wrote beside them, with how many pairs have these.
MATCH (:Petrilens {tag: 'type:raw'})<--(raw)
WHERE $ids IS NULL OR $ids[raw.id]
UNWIND raw.paths AS path
WITH raw, left(path, size(path) - size(split(path, '.')[-1])) AS stem
MATCH (file:Petrilens) USING INDEX SEEK file:Petrilens(path)
WHERE file.path STARTS WITH stem AND toLower(substring(file.path, size(stem) - 1)) IN $developed
MATCH (file)<-[:HAS_FILE]-(developed)
WHERE developed <> raw AND ($ids IS NULL OR $ids[developed.id])
WITH DISTINCT raw, developed
WITH [photo IN [raw, developed] | [
  (photo)-[:HAS_KEYWORD|HAS_PERSON|TAKEN_IN|HAS_TAG]->(node)
  WHERE any(kind IN $kinds WHERE node.tag STARTS WITH kind) | node.tag
]] AS tags
RETURN tags[0] AS raw, tags[1] AS developed, count(*) AS pairs
