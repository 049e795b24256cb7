"""Finding a photo's objects: a box, a class and a score for each."""

import numpy as np

from petrilens.progress import Progress, silent
from petrilens.vision.detr.checkpoint import CLASSES, DETR
from petrilens.vision.detr.inputs import model_inputs
from petrilens.vision.once import Once
from petrilens.vision.parts import areas, crop, overlaps, part_boxes, within
from petrilens.vision.runtime import load_graphs
from petrilens.vision.sight import Detections, Floats, Pixels

LEAST_SCORE = 0.05
"""Weak detections are no objects, but they still rank a photo above one that has none."""

SURE = 0.5
"""Below this score only the best detection of each class is kept."""

PART_RATIO, PART_OVERLAP = 2.0, 0.25


class Detector:
    """Fetches and builds the model on first use. Thread-safe; a call uses one core."""

    def __init__(self, progress: Progress = silent) -> None:
        def build(int8: bool) -> list[bytes]:
            from petrilens.vision.detr.build import build_detector

            return [build_detector(progress, int8)]

        (self._session,) = load_graphs([DETR.folder / "built-1/detector.onnx"], build)

    def queries(self, pixels: Pixels) -> tuple[Floats, Floats]:
        """The model's outputs: (100, 92) scores, and (100, 4) boxes as centre, width and height."""
        outputs = self._session(**model_inputs(pixels))
        return outputs["scores"][0], outputs["boxes"][0]

    def detect(self, pixels: Pixels) -> Detections:
        """The detections of a photo, best first. A long image is seen in overlapping parts."""
        parts = part_boxes(pixels.shape[1], pixels.shape[0], PART_RATIO, PART_OVERLAP)
        found = [detections(*self.queries(crop(pixels, part))) for part in parts]
        return found[0] if len(parts) == 1 else _joined(found, parts)


shared_detector = Once(Detector)
"""The process's one detector."""


def detections(scores: Floats, boxes: Floats) -> Detections:
    """The pairs of a query and a class that are worth keeping, best first."""
    classes = np.array(list(CLASSES), np.uint8)
    scores = scores[:, classes]
    best = scores == scores.max(axis=0)
    queries, columns = np.nonzero((scores >= SURE) | best & (scores >= LEAST_SCORE))
    centres, sizes = np.hsplit(boxes[queries], 2)
    corners = np.hstack([centres - sizes / 2, centres + sizes / 2]).clip(0, 1)
    order = np.argsort(-scores[queries, columns], kind="stable")
    return Detections(classes[columns][order], scores[queries, columns][order], corners[order])


def _joined(found: list[Detections], parts: Floats) -> Detections:
    """The detections of all parts. An object that two neighbours saw gets the box around both."""
    classes = np.concatenate([one.classes for one in found])
    scores = np.concatenate([one.scores for one in found])
    boxes = np.vstack([within(one.boxes, part) for one, part in zip(found, parts, strict=True)])
    seen_in = np.repeat(np.arange(len(parts)), [len(one.scores) for one in found])
    shared = overlaps(boxes, boxes) > 0.5 * np.minimum.outer(areas(boxes), areas(boxes))
    same = shared & (classes[:, None] == classes) & (seen_in[:, None] != seen_in)
    kept: list[int] = []
    for index in np.argsort(-scores, kind="stable").tolist():
        twin = next((other for other in kept if same[index, other]), None)
        if twin is None:
            kept.append(index)
        elif scores[index] >= SURE:
            pair = boxes[[twin, index]]
            boxes[twin] = [*pair[:, :2].min(axis=0), *pair[:, 2:].max(axis=0)]
    return Detections(classes[kept], scores[kept], boxes[kept])
