MATCH (photo:Petrilens:Photo {missing: true})
RETURN count(*) AS photos
