UNWIND $folders AS folder
CREATE (:Petrilens:Folder {folder: folder})
