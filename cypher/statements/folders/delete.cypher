MATCH (folder:Folder:Petrilens)
WHERE folder.folder IN $folders
DELETE folder
