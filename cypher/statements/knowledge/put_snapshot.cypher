MERGE (snapshot:Petrilens {meta: 'snapshot'})
SET snapshot:Snapshot, snapshot.items = $items
