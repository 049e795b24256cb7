MATCH (snapshot:Petrilens {meta: 'snapshot'})
RETURN snapshot.items AS items
