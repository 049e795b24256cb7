"""Comparing the parts of photos with examples that are boxes."""

from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np
from numpy.typing import NDArray

from petrilens.inference.findings import Box
from petrilens.inference.recognisers.examples.fitted import Whitening
from petrilens.inference.recognisers.examples.photos import coherence, columns, naming
from petrilens.inference.recognisers.objects import OBJECT_SCORE
from petrilens.inference.recognisers.tokens import log_odds
from petrilens.vision.parts import PATCH_BOXES, intersections_over_unions, overlaps, strips, within
from petrilens.vision.sight import (
    DIMENSIONS,
    Detections,
    Floats,
    Indices,
    PhotoEmbeddings,
    quantise,
    unit,
)

DETECTIONS = 16
"""So many of a photo's detections, the surest, are looked into."""

NO_CLASS = 255
CLASS_BONUS = 0.2
SAME_OBJECT = 0.5
"""A box is a detected object from this intersection over union."""

WINDOWS = np.array(
    [
        (x, y, x + side, y + side)
        for side, steps in ((3 / 14, 6), (6 / 14, 3), (1, 1))
        for y, x in product(np.linspace(0, 1 - side, steps), repeat=2)
    ],
    np.float32,
)
"""(windows, 4): where else a photo is looked into, for things that the detector does not know."""


@dataclass(frozen=True, eq=False)
class Parts:
    """Some photos' detections, padded to `DETECTIONS`, then their `WINDOWS`.

    `boxes` is (photos, parts, 4), and `vectors` and `whitened` (photos, parts, dimensions).
    `classes` and `scores` are (photos, detections). `detected` says on which the detector ran.
    """

    boxes: Floats
    vectors: Floats
    whitened: Floats
    classes: NDArray[np.uint8]
    scores: Floats
    detected: Floats

    @classmethod
    def of(cls, embeddings: PhotoEmbeddings, found: Detections | None, space: Whitening) -> Self:
        """The parts of one photo."""
        boxes = np.vstack([np.tile(WINDOWS[-1], (DETECTIONS, 1)), WINDOWS])
        classes, scores = np.full(DETECTIONS, NO_CLASS, np.uint8), np.zeros(DETECTIONS, np.float32)
        if found:
            some = slice(min(len(found.scores), DETECTIONS))
            boxes[some], classes[some] = found.boxes[some], found.classes[some]
            scores[some] = found.scores[some]
        vectors = box_vectors(boxes, embeddings)
        ran = np.array([found is not None], np.float32)
        return cls(
            boxes[None], vectors[None], space(vectors)[None], classes[None], scores[None], ran
        )


def box_vectors(boxes: Floats, embeddings: PhotoEmbeddings) -> Floats:
    """(boxes, dimensions): the unit vector of the patches in each box."""
    homes = strips(len(embeddings.parts), embeddings.across)
    pooled = [
        part.pooled((overlaps(boxes, within(PATCH_BOXES, home)) * len(PATCH_BOXES)) ** 2)
        for part, home in zip(embeddings.parts, homes, strict=True)
    ]
    return unit(np.sum(pooled, axis=0))


def packed_box(box: Box, embeddings: PhotoEmbeddings, found: Detections | None) -> bytes:
    """What an example keeps of its box: the detector's class for it, then its vector."""
    boxes, number = np.array([box], np.float32), NO_CLASS
    if found and len(found.scores):
        same = intersections_over_unions(found.boxes, boxes)[:, 0] >= SAME_OBJECT
        number = next(iter(found.classes[same & (found.scores >= OBJECT_SCORE)].tolist()), NO_CLASS)
    return bytes([number]) + quantise(box_vectors(boxes, embeddings)).tobytes()


class BoxExamples:
    """The boxes in which a concept was confirmed and rejected, as `packed_box` gave them."""

    def __init__(
        self, confirmed: list[bytes], rejected: list[bytes], known: Floats, space: Whitening
    ) -> None:
        rows, others = (
            np.frombuffer(b"".join(packed), np.int8).reshape(-1, 1 + DIMENSIONS)
            for packed in (confirmed, rejected)
        )
        self.whitened, self._rejected = space(rows[:, 1:]), space(others[:, 1:])
        self._mean = unit(self.whitened.sum(axis=0))
        centred = known - known.sum(axis=0) / max(len(known), 1)
        cosines = unit(rows[:, 1:]).mean(axis=0) @ centred.T
        self._prompt = naming(cosines) @ centred
        self._to_prompt = float(naming(cosines) @ cosines)
        self._votes = np.bincount(rows[:, 0].view(np.uint8), minlength=NO_CLASS + 1) / len(rows)
        self._votes[NO_CLASS] = 0

    def features(self, parts: Parts) -> Floats:
        """(photos, features): how like the examples the best part is, and the best of their class.

        The examples also stand for a prompt: the mean of the known things that they resemble.
        """
        to_mean, to_prompt = parts.whitened @ self._mean, parts.vectors @ self._prompt
        votes = self._votes[parts.classes]
        alike = (parts.scores * votes).max(axis=-1)
        best = self.best(parts)[..., None, None]
        chosen = np.take_along_axis(parts.whitened, best, axis=-2)[..., 0, :]
        return columns(
            *(
                (chosen @ side.T).max(axis=-1, initial=0)
                for side in (self.whitened, self._rejected)
            ),
            *(one.max(axis=-1) for one in (to_mean, to_prompt)),
            *(one[..., DETECTIONS:].mean(axis=-1) for one in (to_mean, to_prompt)),
            *((one[..., :DETECTIONS] * (votes > 0)).max(axis=-1) for one in (to_mean, to_prompt)),
            alike,
            log_odds((parts.scores * (votes > 0)).max(axis=-1).clip(0.02, 0.999)),
            self._votes.max() * parts.detected,
            coherence(self.whitened),
            self._to_prompt,
            len(self.whitened) == 1,
        )

    def best(self, parts: Parts) -> Indices:
        """(photos,): the part most like the examples. A detection of their class is preferred."""
        likeness = parts.whitened @ self._mean
        likeness[..., :DETECTIONS] += CLASS_BONUS * parts.scores * self._votes[parts.classes]
        return np.asarray(likeness.argmax(axis=-1))

    def nearest(self, parts: Parts) -> Floats:
        """(photos,): the highest cosine between any of a photo's parts and any example."""
        return np.asarray((parts.whitened @ self.whitened.T).max(axis=(-1, -2)))
