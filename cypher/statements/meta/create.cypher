MERGE (meta:Petrilens {meta: 'library'})
ON CREATE SET meta:Meta, meta.format = $format, meta.revision = randomUUID(),
  meta.photos_revision = randomUUID()
