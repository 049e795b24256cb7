"""From detections to objects and tokens: the detector proposes, and the embeddings judge."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from petrilens.inference.ontology.hierarchy import Hierarchy
from petrilens.inference.recognisers.calibration import Calibration, Precision
from petrilens.inference.recognisers.evidence import Evidence, ObjectToken
from petrilens.inference.recognisers.tokens import TINY, log_odds
from petrilens.inference.recognisers.zero_shot import ZeroShotRecogniser
from petrilens.kb.names import Lexicon
from petrilens.vision.detr.checkpoint import CLASSES
from petrilens.vision.parts import (
    PATCH_BOXES,
    areas,
    intersections_over_unions,
    overlaps,
    strips,
    within,
)
from petrilens.vision.sight import Detections, Flags, Floats, Indices, PhotoEmbeddings, unit

OBJECT_SCORE = 0.5
"""A weaker detection still counts toward its class's token, but its box is not trusted."""

LEAST_TRUTH = 0.2
"""An object with a lower truth is not kept."""

SURE, CERTAIN = 0.5, 0.8
"""From the first token and share the embeddings may overrule a class, and from the second refine
it. Only the box of a detection with the second score is given to another concept."""

UNREFINED = "person"
"""Whether someone is a man, a woman or a child is not guessed box by box."""

SAME_BOX = 0.7
"""Two objects of one concept are one from this intersection over union."""

KIND_EXPONENT = 4
"""A kind keeps its token to this power, however sure the detector is that its class is absent."""

_ODDS_LIMIT = 1e-3


@dataclass(frozen=True, eq=False)
class Candidates:
    """A row for each detection of a known class, best first, then one for each class with none.

    `places` and `scores` are (rows,), `boxes` (rows, 4), and `shares` (detections, places) holds
    each class's share of the Z of the patches in a box.
    """

    places: Indices
    scores: Floats
    boxes: Floats
    shares: Floats


class ObjectRecogniser:
    """Gives the detector's classes their tokens, and each sure detection a concept and a truth."""

    def __init__(
        self,
        hierarchy: Hierarchy,
        lexicon: Lexicon,
        zero_shot: ZeroShotRecogniser,
        calibration: Calibration,
    ) -> None:
        self._hierarchy, self._zero_shot, self._calibration = hierarchy, zero_shot, calibration
        self._place_of = np.full(256, -1)
        for column, name in CLASSES.items():
            self._place_of[column] = hierarchy.index.get(lexicon.find(name) or "", -1)
        self.places = np.unique(self._place_of[self._place_of >= 0])
        self._unrefined = hierarchy.index.get(lexicon.find(UNREFINED) or "")
        _, self._family = hierarchy.widest(hierarchy.kinds)

    def alone(self, detections: Detections) -> tuple[ObjectToken, ...]:
        """The objects as the detector alone has them."""
        places = self._place_of[detections.classes]
        truths = self._calibration.box_precision(detections.scores)
        rows = np.flatnonzero((places >= 0) & (detections.scores >= OBJECT_SCORE))
        return tuple(_object(places[row], truths[row], detections.boxes[row]) for row in rows)

    def classes_of(self, places: Indices) -> Flags:
        """For each of the detector's class numbers, whether it names one of `places`."""
        return np.isin(self._place_of, places)

    def candidates(self, detections: Detections, embeddings: PhotoEmbeddings) -> Candidates:
        """Each detection with what the embeddings see in its box, and the undetected classes."""
        known = self._place_of[detections.classes] >= 0
        places, boxes = self._place_of[detections.classes][known], detections.boxes[known]
        missed = np.setdiff1d(self.places, places)
        return Candidates(
            np.concatenate([places, missed]),
            np.pad(detections.scores[known], (0, len(missed))),
            np.pad(boxes, ((0, len(missed)), (0, 0))),
            self._box_shares(boxes, embeddings),
        )

    def _box_shares(self, boxes: Floats, embeddings: PhotoEmbeddings) -> Floats:
        """(boxes, places). Each box is judged in the part of the image that holds most of it."""
        parts = strips(len(embeddings.parts), embeddings.across)
        homes = overlaps(boxes, parts).argmax(axis=1)
        shares = np.zeros((len(boxes), len(self._hierarchy.places)), np.float32)
        for home in np.unique(homes):
            part, rows = embeddings.parts[home], homes == home
            vectors = unit(
                part.pooled(unit(overlaps(boxes[rows], within(PATCH_BOXES, parts[home]))) ** 2)
            )
            level = np.full((len(vectors), 1), 0.5, np.float32)
            shares[rows] = self._zero_shot.shares(vectors, level, unit(part.vector))
        return shares

    def features(self, found: Candidates, tokens: Floats, precision: Precision) -> Floats:
        """(rows, features): what a detection is calibrated on, given the embeddings' `tokens`."""
        detected = len(found.shares)
        seen = self._hierarchy.lift(tokens[None], found.places)[0].clip(
            _ODDS_LIMIT, 1 - _ODDS_LIMIT
        )
        places = found.places[:detected]
        own = found.shares[np.arange(detected), places]
        kin = (found.shares * (self._family == self._family[places, None])).max(axis=1, initial=0)
        of_boxes: list[NDArray[np.floating]] = [
            np.ones(detected),
            np.log(areas(found.boxes[:detected]) + 1e-4),
            log_odds(own),
            np.log((own + TINY) / (kin + TINY)),
        ]
        padded = np.pad(of_boxes, ((0, 0), (0, len(seen) - detected)))
        return np.array([logit(precision(found.scores)), logit(seen), *padded], np.float32).T

    def judged(
        self, evidence: Evidence, detections: Detections, embeddings: PhotoEmbeddings
    ) -> Evidence:
        """The embeddings' evidence, with the detector's classes judged by both sources."""
        before = evidence.tokens.highest()
        found = self.candidates(detections, embeddings)
        features = self.features(found, before, self._calibration.precision)
        truths = expit(self._calibration.detection(features))
        after = before.copy()
        _, best = np.unique(found.places, return_index=True)
        after[self.places] = truths[best]
        owners, kinds = self._hierarchy.kinds_of[self.places].tocoo().coords
        free = ~np.isin(kinds, [*self.places, *evidence.relations])
        limits = np.maximum(truths[best][owners], before[kinds] ** KIND_EXPONENT)
        np.minimum.at(after, kinds[free], limits[free])
        objects = self._objects(found, truths, after)
        return replace(evidence, tokens=evidence.tokens.moved_to(after), objects=objects)

    def _objects(
        self, found: Candidates, truths: Floats, tokens: Floats
    ) -> tuple[ObjectToken, ...]:
        """The objects, best first. The best of each concept carries that concept's token."""
        objects: list[ObjectToken] = []
        for row in np.flatnonzero(found.scores >= OBJECT_SCORE):
            detected, box = int(found.places[row]), found.boxes[row]
            place = self._named(detected, found.scores[row], found.shares[row], tokens)
            same = np.array([one.box for one in objects if one.place == place], np.float32)
            truth = tokens[place]
            if len(same) and intersections_over_unions(same, box[None]).max() > SAME_BOX:
                continue
            if len(same) or (place == detected and detected in found.places[:row]):
                own = truths[row] if place == detected else 1
                truth = min(truth, own, self._calibration.box_precision(found.scores[row]))
            if truth >= LEAST_TRUTH:
                objects.append(_object(place, truth, box))
        return tuple(sorted(objects, key=lambda one: -one.truth))

    def _named(self, detected: int, score: float, shares: Floats, tokens: Floats) -> int:
        """An object's place: its detected class, a certain kind of it, or kin that overrules it."""
        place = detected
        if tokens[detected] < SURE and score >= CERTAIN:
            rivals = shares * ((self._family == self._family[detected]) & (tokens >= SURE))
            rivals[self._hierarchy.above(detected)] = 0
            place = int(rivals.argmax()) if rivals.max() >= SURE else detected
        if place == self._unrefined:
            return place
        kinds = self._hierarchy.below(place)
        certain = kinds[(tokens[kinds] >= CERTAIN) & (shares[kinds] >= CERTAIN)]
        return int(certain[shares[certain].argmin()]) if len(certain) else place


def _object(place: int, truth: float, box: Floats) -> ObjectToken:
    x0, y0, x1, y1 = box.tolist()
    return ObjectToken(int(place), float(truth), (x0, y0, x1, y1))
