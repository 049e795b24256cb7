"""The truths of the spatial relations, from counts over labelled photos."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import permutations

import numpy as np

from petrilens.inference.recognisers.context import neighbours
from petrilens.kb.knowledge import SPATIAL, Relation
from petrilens.vision.sight import RegionFeatures

type LabelledRegions = tuple[RegionFeatures, Sequence[str | None]]
"""A photo, and the class of each of its regions, or None where it has none."""

GEOMETRIC = tuple(relation for relation in SPATIAL if relation != "is_on")


def spatial_relations(photos: Iterable[LabelledRegions], origin: str) -> list[Relation]:
    """All five spatial relations between the classes of these photos."""
    photos = list(photos)
    words = ([name for name in classes if name is not None] for _, classes in photos)
    return [*cooccurrence_relations(words, origin), *_geometric_relations(photos, origin)]


def cooccurrence_relations(photos: Iterable[Collection[str]], origin: str) -> list[Relation]:
    """Ci `is_on` Cj with truth P(Cj | Ci). P(Ci | Ci) counts the photos that list Ci twice."""
    alone: Counter[str] = Counter()
    together: Counter[tuple[str, str]] = Counter()
    for words in photos:
        counts = Counter(words)
        alone.update(counts.keys())
        together.update(permutations(counts, 2))
        together.update((word, word) for word, count in counts.items() if count > 1)
    return [Relation(a, "is_on", b, n / alone[a], origin) for (a, b), n in sorted(together.items())]


def _geometric_relations(photos: Sequence[LabelledRegions], origin: str) -> list[Relation]:
    """Ci `is_above` Cj with the share of Ci's regions that lie above one of Cj; and so on."""
    regions: Counter[str | None] = Counter()
    related: Counter[tuple[str, str, str]] = Counter()
    for features, classes in photos:
        regions.update(classes)
        pairs = neighbours(features)
        for relation in GEOMETRIC:
            properties = {(i, classes[j]) for i, j in np.argwhere(pairs[relation]).tolist()}
            related.update((a, relation, b) for i, b in properties if (a := classes[i]) and b)
    return [Relation(*fact, n / regions[fact[0]], origin) for fact, n in sorted(related.items())]
