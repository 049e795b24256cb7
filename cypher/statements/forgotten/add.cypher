OPTIONAL MATCH (earlier:Petrilens:Forgotten {named: $named})
WHERE all(mark IN $marks WHERE mark IN earlier.marks)
WITH earlier WHERE earlier IS NULL
CREATE (:Petrilens:Forgotten {named: $named, marks: $marks})
