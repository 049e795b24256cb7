// Format 2 had one version of each source, and a photo's setting told which had run.
MATCH (photo:Petrilens:Photo)
WHERE photo.sources IS NULL
CALL (photo) {
  SET photo.sources = [CASE photo.setting WHEN 'classic' THEN 'classic=1' ELSE 'embeddings=1' END]
  SET photo.file_name = last(split(replace(photo.paths[0], '\\', '/'), '/'))
  WITH photo, toLower(reduce(text = '', path IN photo.paths | text + '|' + path)) AS joined
  SET photo.path_text = CASE WHEN size(joined) <= 2000 THEN joined ELSE '*' END
  FOREACH (file IN [(photo)-[:HAS_FILE]->(file) | file] | SET file.sources = ['keywords=1'])
} IN TRANSACTIONS OF 5000 ROWS
