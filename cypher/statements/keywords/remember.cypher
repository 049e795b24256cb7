// On the files too, since a photo's lists are the union of theirs.
MATCH (photo:Petrilens {id: $id})
UNWIND [photo] + [(photo)-[:HAS_FILE]->(file) | file] AS node
SET node.exported = $words + [word IN coalesce(node.exported, []) WHERE NOT word IN $words]
