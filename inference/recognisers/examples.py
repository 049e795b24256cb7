"""What the photos that the user confirmed or rejected say about other photos."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from petrilens.inference.findings import Examples
from petrilens.inference.net.petri import Flags, Indices
from petrilens.inference.ontology.hierarchy import Hierarchy
from petrilens.inference.recognisers.tokens import Tokens
from petrilens.kb.knowledge import USER, Concept
from petrilens.vision.sight import Floats, unit

PROFILE_SHARPNESS = 36
LOOK_WEIGHT = 0.6
"""In a signature, the weight of the photo's own vector beside that of its profile."""

SLOPE = 28
CLASS_MIDPOINT = 0.73
INSTANCE_MIDPOINT = 0.88
SINGLE_MIDPOINT = 0.84
"""The cosine to the mean of the examples, or to any single one, at which the token is 0.5."""

NUDGE = 3.0
"""How far a near example moves the log odds of a concept that is recognised anyway."""

NOTICEABLE = 0.02


@dataclass(frozen=True, eq=False)
class _Taught:
    """`defines`: nothing but the examples says what the concept looks like, or it is a scene."""

    place: int
    kinds: Indices
    confirmed: Floats
    rejected: Floats
    midpoint: float
    defines: bool

    def nearness(self, signatures: Floats) -> tuple[Floats, Floats]:
        """To the confirmed examples and to the rejected. Only the nearer side counts."""
        best, worst = (
            (signatures @ side.T).max(axis=1, initial=-1)
            for side in (self.confirmed, self.rejected)
        )
        to_mean = signatures @ unit(self.confirmed.sum(axis=0)) - self.midpoint
        to_one = best - max(SINGLE_MIDPOINT, self.midpoint)
        nearer = expit(SLOPE * (best - worst))
        return (
            nearer * expit(SLOPE * np.maximum(to_mean, to_one)),
            (1 - nearer) * expit(SLOPE * (worst - CLASS_MIDPOINT)),
        )


class Teaching:
    """Photos are compared by signature: mostly by which known things they resemble.

    Two okapis look a little like a zebra, a giraffe and an antelope, wherever they stand. Their
    own vectors would also match every other animal in the same forest.
    """

    def __init__(
        self, hierarchy: Hierarchy, examples: Mapping[str, Examples], known: Floats
    ) -> None:
        self._known = known
        self._taught = [
            self._learn(hierarchy, hierarchy.index[name], shown)
            for name, shown in examples.items()
            if name in hierarchy.index
        ]

    def _learn(self, hierarchy: Hierarchy, place: int, shown: Examples) -> _Taught:
        concept = hierarchy.concepts[place]
        return _Taught(
            place,
            hierarchy.below(place),
            self._signatures(unit(shown.confirmed)),
            self._signatures(unit(shown.rejected)),
            INSTANCE_MIDPOINT if concept.kind == "instance" else CLASS_MIDPOINT,
            _defined_by_examples(concept),
        )

    def _signatures(self, photos: Floats) -> Floats:
        profile = np.exp(PROFILE_SHARPNESS * (photos @ self._known.T))
        profile -= profile.sum(axis=1, keepdims=True) / max(len(self._known), 1)
        return unit(np.hstack([unit(profile), LOOK_WEIGHT * photos]))

    def apply(self, tokens: Tokens, photo: Floats) -> tuple[Indices, Indices]:
        """Change the tokens. Gives the places that examples mark, and those that they block."""
        marked, blocked = [], []
        signature = self._signatures(photo[None]) if self._taught else photo
        for taught in self._taught:
            (liked,), (disliked,) = taught.nearness(signature)
            if disliked > NOTICEABLE:
                _nudge(tokens, taught.kinds, -2 * NUDGE * disliked)
            if liked > NOTICEABLE:
                _nudge(tokens, np.array([taught.place]), NUDGE * liked)
            if taught.defines and liked > max(NOTICEABLE, tokens.photo[taught.place]):
                tokens.photo[taught.place] = liked
                marked.append(taught.place)
            if taught.defines and disliked > 0.9:
                blocked.append(taught.place)
        return np.array(marked, np.intp), np.array(blocked, np.intp)

    def within_reach(self, places: Indices, photos: Floats) -> Flags:
        """Whether the examples of `places` have a say in each photo."""
        theirs = [taught for taught in self._taught if taught.place in places]
        signatures = self._signatures(photos) if theirs else photos
        near = [np.maximum(*taught.nearness(signatures)) for taught in theirs]
        return np.asarray(np.max([np.zeros(len(photos)), *near], axis=0) > NOTICEABLE)


def _defined_by_examples(concept: Concept) -> bool:
    """Confirming sky on a lion must not put sky on every lion, so known things are only nudged."""
    return concept.origin == USER or concept.kind in ("scene", "derived", "instance")


def _nudge(tokens: Tokens, places: Indices, by: float) -> None:
    factor = np.float32(np.exp(by))
    for array in (tokens.shares, tokens.regions, tokens.photo, tokens.looks):
        old = array[..., places].clip(0, 0.999)
        array[..., places] = old * factor / (old * factor + 1 - old)
