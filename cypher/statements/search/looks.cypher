// The first look of each concept that has one.
MATCH (concept:Concept:Petrilens)
WHERE concept.name IS :: STRING NOT NULL AND concept.looks IS :: LIST<STRING NOT NULL> NOT NULL
  AND concept.looks <> []
RETURN collect([concept.name, concept.looks[0]]) AS looks
