MATCH (meta:Petrilens {meta: 'library'})
SET meta = $properties
SET meta.meta = 'library', meta.photos_revision = randomUUID()
