// A row if any rule holds a filter.
MATCH (place:Place:Petrilens)
WHERE place.filter IS NOT NULL
RETURN place.filter AS filter
LIMIT 1
