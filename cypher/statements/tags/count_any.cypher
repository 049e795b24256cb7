// For each list of tags, the photos that have any. `ids` is a map, or null for all photos.
RETURN [tags IN $wanted | COUNT {
  UNWIND tags AS tag
  MATCH (:Petrilens {tag: tag})<--(photo)
  WHERE $ids IS NULL OR $ids[photo.id]
  RETURN DISTINCT photo
}] AS photos
