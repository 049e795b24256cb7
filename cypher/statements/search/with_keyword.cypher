// In one row, which the driver reads much faster. A rejection of the concept beats the keyword.
UNWIND $spellings AS text
MATCH (:Petrilens {keyword: text})<-[:HAS_KEYWORD]-(photo)
WHERE $concept IS NULL OR NOT EXISTS {
  (photo)-[:HAS_CORRECTION]->({holds: false})-[:ABOUT]->({name: $concept})
}
RETURN collect(DISTINCT photo.id) AS ids
