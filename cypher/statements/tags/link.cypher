UNWIND $rows AS row
MERGE (node:Petrilens {tag: row.tag})
ON CREATE SET node += row.properties,
  node:$(coalesce({keyword: 'Keyword', person: 'Person', location: 'Location'}[row.kind], 'Tag'))
WITH node, row.ids AS ids,
  coalesce({keyword: 'HAS_KEYWORD', person: 'HAS_PERSON', location: 'TAKEN_IN'}[row.kind], 'HAS_TAG') AS type
UNWIND ids AS id
MATCH (photo:Petrilens {id: id})
CREATE (photo)-[:$(type)]->(node)
