"""Corrections of a concept that is recognised anyway. Each moves only the photos in its reach."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from petrilens.inference.findings import Example
from petrilens.inference.ontology.hierarchy import Hierarchy
from petrilens.inference.recognisers.evidence import Evidence
from petrilens.inference.recognisers.examples.fitted import FewShot
from petrilens.inference.recognisers.examples.photos import Photos
from petrilens.inference.recognisers.similarity import cosines
from petrilens.inference.recognisers.tokens import Tokens
from petrilens.vision.sight import DIMENSIONS, Flags, Floats, Indices, unit

RESEMBLES_EXAMPLES = "resembles_examples"

NEIGHBOURS, LEAST_REACH = 64, 0.55
"""A correction reaches so many photos, the nearest when it is made, and none below this cosine."""

DEFINING_NEIGHBOURS = 1000
"""A concept that boxes define is looked for in so many photos around each example."""

CONFIRMED_WEIGHT, REJECTED_WEIGHT = 8.0, 4.0
"""An example's weight on a photo is this times the square of their similarity."""

BACKGROUND_SIMILARITY = 0.25
"""It stands for that similarity with scenes and stuff, as photos are alike by their subjects."""

CONFIRMED_MARGIN, REJECTED_MARGIN, MARGIN_SLOPE = 2.0, -1.0, 2.0
"""A confirmation has half its weight on a photo whose log odds are this much lower than its own,
and a rejection on one whose are this much higher. So photos with better evidence stay."""

BURST = (0.85, 0.93)
"""Between these whitened cosines, a photo becomes another shot of the corrected one."""

BURST_TOKEN = 0.9
LEAST_TOKEN, MOST_TOKEN = 0.01, 0.995


def stacked(examples: Sequence[Example]) -> NDArray[np.int8]:
    """(examples, dimensions): the embeddings of the examples' photos."""
    return np.frombuffer(b"".join(one.vector for one in examples), np.int8).reshape(-1, DIMENSIONS)


def reaches(examples: NDArray[np.int8], library: NDArray[np.int8], *, defines: bool) -> Floats:
    """(examples,): the cosine down to which each new example teaches, among a library's photos.

    So a correction costs the same in a library of any size.
    """
    count, least = (DEFINING_NEIGHBOURS, -1.0) if defines else (NEIGHBOURS, LEAST_REACH)
    if len(library) <= count + 1:
        return np.full(len(examples), least, np.float32)
    # The example itself comes first. The border lies between two photos, safe from rounding.
    border = [count, count + 1]
    nearest = -np.partition(-cosines(library, unit(examples)), border, axis=1)[:, border]
    return np.asarray(np.maximum(nearest.mean(axis=1), least))


def within_reach(photos: NDArray[np.generic], examples: Sequence[Example]) -> Flags:
    """(photos, examples): whether each example reaches each of the photos' embeddings."""
    least = np.array([one.reach for one in examples], np.float32)
    return np.asarray(unit(photos) @ unit(stacked(examples)).T >= least)


def support(evidence: Evidence, kinds: Indices) -> float:
    """The highest token that the evidence has on any of a concept's `kinds`, or on their looks."""
    tokens = evidence.tokens
    found = (tokens.regions, tokens.photo, tokens.scenes)
    return float(max(array[..., kinds].max(initial=0) for array in found))


def with_token(evidence: Evidence, place: int, token: float) -> Evidence:
    """The evidence with a token for the whole photo on a place, unless it has a higher one."""
    if token <= evidence.tokens.highest()[place]:
        return evidence
    photo = evidence.tokens.photo.copy()
    photo[place] = token
    relations = {**evidence.relations, place: RESEMBLES_EXAMPLES}
    return replace(evidence, tokens=replace(evidence.tokens, photo=photo), relations=relations)


class CorrectedConcept:
    """Moves a concept's log odds by one step of a logistic regression on the nearby examples.

    An example counts by how wrong its own token was, so confirming a sure photo moves nothing.
    """

    def __init__(
        self,
        hierarchy: Hierarchy,
        place: int,
        examples: Sequence[Example],
        known: Floats,
        fitted: FewShot,
        *,
        is_stuff: bool,
    ) -> None:
        self.place, self._kinds = place, hierarchy.below(place)
        self._is_scene = hierarchy.concepts[place].kind in ("scene", "derived")
        self._is_background = self._is_scene or is_stuff
        self._examples = examples
        self._photos = Photos(stacked(examples), known, fitted.photos)
        self._holds = np.array([one.holds for one in examples])
        self._tokens = np.clip([one.token for one in examples], LEAST_TOKEN, MOST_TOKEN)

    def reaches(self, photos: Photos) -> Flags:
        """(photos,): whether each can be moved."""
        return np.asarray(within_reach(photos.vectors, self._examples).any(axis=1))

    def applied(self, evidence: Evidence, photo: Photos) -> Evidence:
        """One photo's evidence, as the examples move it."""
        near = within_reach(photo.vectors, self._examples)[0]
        if not near.any():
            return evidence
        odds = logit(np.clip(support(evidence, self._kinds), LEAST_TOKEN, MOST_TOKEN))
        step = self._step(photo, near, odds)
        if step > 0 and not self._is_scene:
            evidence = _raised(evidence, self.place, float(expit(odds + step)))
        else:
            evidence = _shifted(evidence, self._kinds if step < 0 else np.array([self.place]), step)
        nearness = (self._photos.whitened @ photo.whitened[0]) * near
        same_shot = float(np.interp(nearness.max(), BURST, (0, 1)))
        if self._holds[nearness.argmax()]:
            return with_token(evidence, self.place, BURST_TOKEN * same_shot)
        vetoed = self._kinds.tolist() if same_shot > 0.5 else ()
        return replace(evidence, vetoed=evidence.vetoed.union(vetoed))

    def _step(self, photo: Photos, near: Flags, odds: float) -> float:
        """What the examples that are `near` add to a photo's log `odds`."""
        holds, tokens = self._holds, self._tokens
        alike = (
            BACKGROUND_SIMILARITY if self._is_background else photo.similarities(self._photos)[0]
        )
        lead = odds - logit(tokens)
        margins = np.where(holds, CONFIRMED_MARGIN + lead, REJECTED_MARGIN - lead)
        weights = np.where(holds, CONFIRMED_WEIGHT, REJECTED_WEIGHT) * np.maximum(alike, 0) ** 2
        weights *= near * expit(MARGIN_SLOPE * margins)
        return float(weights @ (holds - tokens) / (1 + weights @ (tokens * (1 - tokens))))


def _raised(evidence: Evidence, place: int, token: float) -> Evidence:
    """The evidence with at least this token on a place, wherever that lies."""
    highest = evidence.tokens.highest()
    highest[place] = max(highest[place], token)
    return replace(evidence, tokens=evidence.tokens.moved_to(highest))


def _shifted(evidence: Evidence, places: Indices, log_odds: float) -> Evidence:
    """The evidence, with `log_odds` added to the tokens and objects on `places`."""

    def moved(old: Floats | float) -> Floats:
        return np.asarray(expit(logit(np.clip(old, 0, 1)) + log_odds))

    def shifted(array: Floats) -> Floats:
        new = array.copy()
        new[..., places] = moved(array[..., places])
        return new

    old = evidence.tokens
    objects = (
        replace(one, truth=float(moved(one.truth))) if one.place in places else one
        for one in evidence.objects
    )
    return replace(
        evidence,
        tokens=Tokens(old.shares, *map(shifted, (old.regions, old.photo, old.scenes))),
        objects=tuple(sorted(objects, key=lambda one: -one.truth)),
    )
