// In one row, which the driver reads much faster. An attribute is never annotated.
MATCH (concept:Concept:Petrilens)
WHERE concept.name IS :: STRING NOT NULL AND coalesce(concept.kind, '') <> 'attribute'
RETURN collect([concept.name, concept.synonyms, concept.kind = 'instance']) AS concepts
