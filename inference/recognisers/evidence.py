"""Evidence: the tokens that sources put on the net for one photo, and their origin."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce

import numpy as np

from petrilens.inference.findings import Box
from petrilens.inference.recognisers.tokens import Tokens
from petrilens.vision.sight import Detections, Indices, PhotoEmbeddings, RegionFeatures


@dataclass(frozen=True)
class ObjectToken:
    """A token that stands for one object, and lies on the place of its concept."""

    place: int
    truth: float
    box: Box


@dataclass(frozen=True, eq=False)
class Evidence:
    """What one source, or several together, say of one photo. Numbers in it are places.

    `regions` are those that the rows of `tokens` stand for. `relations` names the first step of
    `explain` for a whole-photo token that does not come from the photo's appearance. A place
    that a file has `stated` gets a token of 1, if the other evidence for it reaches the given
    truth. `vetoed` places get none at all. The user's corrections override both.
    `embeddings` and `detections` are passed on, as each is judged in the light of the other.
    """

    tokens: Tokens
    regions: RegionFeatures | None = None
    relations: Mapping[int, str] = field(default_factory=dict)
    stated: Mapping[int, float] = field(default_factory=dict)
    vetoed: frozenset[int] = frozenset()
    objects: tuple[ObjectToken, ...] = ()
    embeddings: PhotoEmbeddings | None = None
    detections: Detections | None = None

    def marks(self, places: Indices) -> bool:
        """Whether it puts a token on any of `places`."""
        arrays = (self.tokens.regions, self.tokens.photo, self.tokens.scenes)
        states = not self.stated.keys().isdisjoint(places.tolist())
        found = any(one.place in places for one in self.objects)
        return states or found or any(array[..., places].any() for array in arrays)


def combined(evidence: Sequence[Evidence], places: int) -> Evidence:
    """The evidence of all sources: each place's highest token. Only one may have regions."""
    return reduce(_both, evidence) if evidence else Evidence(Tokens.none(0, places))


def _both(first: Evidence, second: Evidence) -> Evidence:
    located = first if second.regions is None else second
    tokens = Tokens(
        located.tokens.shares,
        located.tokens.regions,
        np.maximum(first.tokens.photo, second.tokens.photo),
        np.maximum(first.tokens.scenes, second.tokens.scenes),
    )
    relations = {
        place: relation
        for one in (first, second)
        for place, relation in one.relations.items()
        if one.tokens.photo[place] == tokens.photo[place]
    }
    return Evidence(
        tokens,
        located.regions,
        relations,
        {**first.stated, **second.stated},
        first.vetoed | second.vetoed,
        first.objects + second.objects,
        first.embeddings or second.embeddings,
        first.detections or second.detections,
    )
