MATCH (:Petrilens {tag: 'type:video'})<--(photo)
WHERE photo.duration <= $seconds
UNWIND photo.paths AS path
RETURN path
ORDER BY path
