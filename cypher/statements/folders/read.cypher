MATCH (folder:Folder:Petrilens)
RETURN folder.folder AS folder
ORDER BY folder
