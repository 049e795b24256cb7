// A change keeps the name that its concept had, for the day when the renaming is taken back.
MATCH (:Petrilens:Change)-[arc:ABOUT]->(:Petrilens {name: $name})
DELETE arc
