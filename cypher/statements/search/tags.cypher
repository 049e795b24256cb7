// Those of some tags that the library has.
UNWIND $tags AS tag
MATCH (:Petrilens {tag: tag})
RETURN collect(tag) AS tags
