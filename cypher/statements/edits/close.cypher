MATCH (:Petrilens {id: $new})-[arc:REPLACES]->(:Petrilens {id: $old})
DELETE arc
