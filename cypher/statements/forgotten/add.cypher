CREATE (:Petrilens:Forgotten {named: $named, marks: $marks})
