"""Few-shot recognition, from the photos that the user confirmed or rejected."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from petrilens.inference.findings import Examples
from petrilens.inference.ontology.hierarchy import Hierarchy
from petrilens.inference.recognisers.evidence import Evidence
from petrilens.inference.recognisers.tokens import Tokens
from petrilens.kb.knowledge import USER, Concept
from petrilens.vision.sight import Flags, Floats, Indices, RegionFeatures, unit

RESEMBLES_EXAMPLES = "resembles_examples"

PROFILE_LOGIT_SCALE = 36
EMBEDDING_WEIGHT = 0.6
"""In a feature vector, the weight of the photo's embedding beside that of its profile."""

SLOPE = 28
CLASS_MIDPOINT = 0.73
INSTANCE_MIDPOINT = 0.88
SINGLE_MIDPOINT = 0.84
"""The cosine to the mean of the examples, or to any single one, at which the token is 0.5."""

LOG_ODDS_SHIFT = 3.0
"""How far a near example moves the log odds of a concept that is recognised anyway."""

NEGLIGIBLE = 0.02


@dataclass(frozen=True, eq=False)
class _TaughtConcept:
    """A place with its kinds, and the (examples, features) arrays of both sides.

    `defines`: nothing but the examples says what the concept looks like, or it is a scene.
    """

    place: int
    kinds: Indices
    confirmed: Floats
    rejected: Floats
    midpoint: float
    defines: bool

    def similarity(self, features: Floats) -> tuple[Floats, Floats]:
        """Each photo's similarity, in 0..1, to the confirmed examples and to the rejected.

        Only the nearer side counts.
        """
        best, worst = (
            (features @ side.T).max(axis=1, initial=-1) for side in (self.confirmed, self.rejected)
        )
        to_mean = features @ unit(self.confirmed.sum(axis=0)) - self.midpoint
        to_one = best - max(SINGLE_MIDPOINT, self.midpoint)
        nearer = expit(SLOPE * (best - worst))
        return (
            nearer * expit(SLOPE * np.maximum(to_mean, to_one)),
            (1 - nearer) * expit(SLOPE * (worst - CLASS_MIDPOINT)),
        )


class ExampleRecogniser:
    """Compares photos mostly by their profile: how much they resemble each of the `known` things.

    Two okapis look a little like a zebra, a giraffe and an antelope, wherever they stand. Their
    embeddings alone would also match every other animal in the same forest.
    """

    def __init__(
        self, hierarchy: Hierarchy, examples: Mapping[str, Examples], known: Floats
    ) -> None:
        self._known = known
        self._taught = [
            self._fit(hierarchy, hierarchy.index[name], shown)
            for name, shown in examples.items()
            if name in hierarchy.index
        ]

    def _fit(self, hierarchy: Hierarchy, place: int, shown: Examples) -> _TaughtConcept:
        concept = hierarchy.concepts[place]
        return _TaughtConcept(
            place,
            hierarchy.below(place),
            self._feature_vectors(unit(shown.confirmed)),
            self._feature_vectors(unit(shown.rejected)),
            INSTANCE_MIDPOINT if concept.kind == "instance" else CLASS_MIDPOINT,
            _defined_by_examples(concept),
        )

    def _feature_vectors(self, photos: Floats) -> Floats:
        """(photos, known + dimensions): each photo's profile beside its embedding."""
        profile = np.exp(PROFILE_LOGIT_SCALE * (photos @ self._known.T))
        profile -= profile.sum(axis=1, keepdims=True) / max(len(self._known), 1)
        return unit(np.hstack([unit(profile), EMBEDDING_WEIGHT * photos]))

    def corrected(self, tokens: Tokens, regions: RegionFeatures) -> Evidence:
        """The evidence, once the examples have raised, lowered, added or vetoed tokens."""
        if not self._taught:
            return Evidence(tokens, regions)
        features = self._feature_vectors(unit(regions.vectors[0])[None])
        relations, vetoed = {}, set()
        for taught in self._taught:
            (positive,), (negative,) = taught.similarity(features)
            if negative > NEGLIGIBLE:
                tokens = _shifted(tokens, taught.kinds, -2 * LOG_ODDS_SHIFT * negative)
            if positive > NEGLIGIBLE:
                tokens = _shifted(tokens, np.array([taught.place]), LOG_ODDS_SHIFT * positive)
            if taught.defines and positive > max(NEGLIGIBLE, tokens.photo[taught.place]):
                photo = tokens.photo.copy()
                photo[taught.place] = positive
                tokens = replace(tokens, photo=photo)
                relations[taught.place] = RESEMBLES_EXAMPLES
            if taught.defines and negative > 0.9:
                vetoed.add(taught.place)
        return Evidence(tokens, regions, relations, vetoed=frozenset(vetoed))

    def within_reach(self, places: Indices, photos: Floats) -> Flags:
        """(photos,): whether the examples of `places` change each photo's tokens."""
        theirs = [taught for taught in self._taught if taught.place in places]
        features = self._feature_vectors(photos) if theirs else photos
        near = [np.maximum(*taught.similarity(features)) for taught in theirs]
        return np.asarray(np.max([np.zeros(len(photos)), *near], axis=0) > NEGLIGIBLE)


def _defined_by_examples(concept: Concept) -> bool:
    """Whether examples give the concept its token, and do not merely shift it.

    Confirming sky on a lion must not put sky on every lion.
    """
    return concept.origin == USER or concept.kind in ("scene", "derived", "instance")


def _shifted(tokens: Tokens, places: Indices, log_odds: float) -> Tokens:
    """The tokens, with `log_odds` added to those on `places`."""
    factor = np.float32(np.exp(log_odds))

    def shifted(array: Floats) -> Floats:
        old, new = array[..., places].clip(0, 0.999), array.copy()
        new[..., places] = old * factor / (old * factor + 1 - old)
        return new

    return Tokens(*map(shifted, (tokens.shares, tokens.regions, tokens.photo, tokens.scenes)))
