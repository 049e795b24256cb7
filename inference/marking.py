"""The initial marking of a photo: its evidence, overridden by the user's corrections."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from petrilens.inference.findings import Corrections
from petrilens.inference.ontology.hierarchy import Hierarchy
from petrilens.inference.recognisers.evidence import Evidence
from petrilens.vision.sight import Flags, Floats


@dataclass(frozen=True, eq=False)
class InitialMarking:
    """`confirmed` places hold a token of 1. `rejected` and `vetoed` ones never hold any.

    Those of the confirmed that are `stated` rest on the word of a file, not of the user.
    """

    evidence: Evidence
    confirmed: list[int]
    rejected: list[int]
    vetoed: list[int]
    stated: frozenset[int] = frozenset()

    @classmethod
    def of(cls, hierarchy: Hierarchy, evidence: Evidence, corrections: Corrections) -> Self:
        """The marking in which a rejected concept takes its kinds with it, unless confirmed.

        A photo with no dog has no poodle either, unless the user says that it has.
        """
        index = hierarchy.index
        said = {index[name]: word for name, word in corrections.items() if name in index}
        rejections = {place for place in said if not said[place]}
        stated = frozenset(
            place
            for place in _upheld(hierarchy, evidence)
            if place not in said and rejections.isdisjoint(hierarchy.kinds[[place]].indices)
        )
        holds = dict.fromkeys(stated, True) | said
        if not holds:
            return cls(evidence, [], [], sorted(evidence.vetoed))
        confirmed = sorted(place for place in holds if holds[place])
        denied = sorted(place for place in holds if not holds[place])
        implied = set(hierarchy.kinds[np.array(confirmed, np.intp)].indices.tolist())
        below = set(hierarchy.kinds_of[np.array(denied, np.intp)].indices.tolist()) - implied
        rejected = sorted(below.union(denied))
        return cls(evidence, confirmed, rejected, sorted(evidence.vetoed - implied), stated)

    def tokens(self) -> Floats:
        """(2 × places,): the highest token of each concept's place, then of its look place."""
        tokens = self.evidence.tokens
        concepts = tokens.highest()
        for one in self.evidence.objects:
            concepts[one.place] = max(concepts[one.place], one.truth)
        concepts[self.confirmed] = 1
        return np.concatenate([concepts, tokens.scenes])

    def blocked(self) -> Flags:
        """(2 × places,): whether each place is barred from holding a token."""
        blocked = np.zeros(2 * len(self.evidence.tokens.photo), bool)
        blocked[self.vetoed] = blocked[self.rejected] = True
        return blocked


def _upheld(hierarchy: Hierarchy, evidence: Evidence) -> list[int]:
    """The stated places on which, or on a kind of which, the picture puts the token they need."""
    if not evidence.stated:
        return []
    seen = InitialMarking(evidence, [], [], []).tokens().reshape(2, -1).max(axis=0)
    stated = evidence.stated.items()
    return [place for place, needed in stated if seen[hierarchy.below(place)].max() >= needed]
