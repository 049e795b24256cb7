"""Concepts that nothing but their examples describes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from petrilens.inference.findings import Box, Example
from petrilens.inference.ontology.hierarchy import Hierarchy
from petrilens.inference.recognisers.evidence import Evidence
from petrilens.inference.recognisers.examples.boxes import SAME_OBJECT, BoxExamples, Parts
from petrilens.inference.recognisers.examples.corrections import stacked, with_token, within_reach
from petrilens.inference.recognisers.examples.fitted import FewShot
from petrilens.inference.recognisers.examples.photos import Photos, photo_features
from petrilens.kb.knowledge import USER, Concept, Knowledge, Rule
from petrilens.vision.parts import intersections_over_unions
from petrilens.vision.sight import Flags, Floats, unit

NEGLIGIBLE = 0.02

LEAST_COSINE = 0.1
"""A photo whose whitened cosine to the examples' mean and to each of them is less gets no token."""

INSTANCE_SLOPE = 20
LOCATED = 0.5
"""From this token, the detected object that is most like the examples becomes one of theirs."""


def is_defined_by_examples(concept: Concept, knowledge: Knowledge) -> bool:
    """Whether examples give a concept its token, and do not merely move one that it has."""
    if concept.kind == "instance":
        return True
    if concept.origin != USER or concept.looks or concept.kind == "generalization":
        return False
    return not any(isinstance(one, Rule) and one.output == concept.name for one in knowledge)


class DefinedConcept:
    """A concept with at least one confirmed example."""

    def __init__(
        self,
        hierarchy: Hierarchy,
        place: int,
        examples: Sequence[Example],
        known: Floats,
        fitted: FewShot,
    ) -> None:
        self.place, self._known, self._fitted = place, known, fitted
        self._above = hierarchy.above(place)
        self._is_instance = hierarchy.concepts[place].kind == "instance"
        self._examples = [one for one in examples if one.holds]
        self._confirmed = self._photos(stacked(self._examples))
        self._rejected = self._photos(stacked([one for one in examples if not one.holds]))
        good, bad = (
            [e.box for e in examples if e.box and e.holds == side] for side in (True, False)
        )
        self.boxes = BoxExamples(good, bad, known, fitted.boxes) if good else None

    def _photos(self, vectors: NDArray[np.generic]) -> Photos:
        return Photos(vectors, self._known, self._fitted.photos)

    def features(self, photos: Photos, parts: Parts | None) -> Floats:
        """(photos, features): all that the token is calibrated on."""
        whole = photo_features(photos, self._confirmed, self._rejected)
        return np.hstack([whole, self.boxes.features(parts)]) if self.boxes and parts else whole

    def _is_near(self, photos: Photos) -> Flags:
        """(photos,): whether each may get a token, which its whole embedding alone must tell."""
        if self.boxes:
            return np.asarray(within_reach(photos.vectors, self._examples).any(axis=1))
        examples = self._confirmed.whitened
        directions = np.vstack([unit(examples.sum(axis=0)), examples])
        return np.asarray((photos.whitened @ directions.T).max(axis=1) >= LEAST_COSINE)

    def tokens(self, photos: Photos, parts: Parts | None) -> Floats:
        """(photos,): the token of each. Examples that are boxes need the photos' `parts`."""
        fitted, near = self._fitted, self._is_near(photos)
        if not near.any():
            return np.zeros(len(near), np.float32)
        if self.boxes and parts:
            calibrator, margin = fitted.by_box, self.boxes.nearest(parts) - fitted.boxes.same
        else:
            nearest = (photos.whitened @ self._confirmed.whitened.T).max(axis=1)
            calibrator, margin = fitted.by_photo, nearest - fitted.photos.same
        tokens = expit(calibrator(self.features(photos, parts)))
        if self._is_instance:  # It must be nearer to an example than two of a kind usually are.
            tokens = np.minimum(tokens, expit(INSTANCE_SLOPE * margin))
        return np.asarray(tokens * (near & (tokens > NEGLIGIBLE)), np.float32)

    def reaches(self, photos: Photos) -> Flags:
        """(photos,): whether each can get a token."""
        near = self._is_near(photos)
        if not self.boxes:
            near[near] = self.tokens(self._photos(photos.vectors[near]), None) > 0
        return near

    def applied(self, evidence: Evidence, photo: Photos, parts: Parts | None) -> Evidence:
        """One photo's evidence with this concept's token."""
        token = self.tokens(photo, parts).item()
        evidence = with_token(evidence, self.place, token)
        box = self.best_box(parts) if parts and token >= LOCATED else None
        return self._with_object(evidence, box, token) if box else evidence

    def best_box(self, parts: Parts) -> Box | None:
        """The part of one photo that is most like the examples, if those are boxes."""
        if not self.boxes:
            return None
        x0, y0, x1, y1 = parts.boxes[0, self.boxes.best(parts).item()].tolist()
        return x0, y0, x1, y1

    def _with_object(self, evidence: Evidence, box: Box, token: float) -> Evidence:
        """The evidence in which the dog in the box is Rex, if Rex is a dog."""
        objects = list(evidence.objects)
        for number, one in enumerate(objects):
            overlap = intersections_over_unions(*np.array([[one.box], [box]], np.float32))
            if one.place in self._above and overlap.item() >= SAME_OBJECT:
                objects[number] = replace(one, place=self.place, truth=min(one.truth, token))
                break
        return replace(evidence, objects=tuple(sorted(objects, key=lambda one: -one.truth)))
