MATCH (kept:Petrilens:Pruned)
RETURN kept.pixel_id AS pixel_id, kept.last_paths AS paths
