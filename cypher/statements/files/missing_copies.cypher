// The missing files of photos that lie elsewhere too. A file that was renamed kept its inode.
MATCH (file:Petrilens:File {missing: true})<-[:HAS_FILE]-(photo {missing: false})
RETURN file.path AS path, file.root AS root,
  EXISTS {
    (photo)-[:HAS_FILE]->(other {missing: false})
    WHERE other.inode = file.inode AND other.mtime_ns = file.mtime_ns
  } AS renamed
