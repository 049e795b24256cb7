"""The everyday photos' boxes, and the queries with right answers that follow from them."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, permutations
from pathlib import Path

import numpy as np
from mask_queries import ABOVE, LEFT, STRUCTURED, Query

from petrilens.vision.detr.checkpoint import CLASSES
from petrilens.vision.parts import areas
from petrilens.vision.sight import Detections

PRESENT = 0.01
"""A class is present when one of its boxes covers this share of the photo."""

LEAST_ANSWERS = 4
LEAST_RULED_OUT = 0.3
"""`a without b` is asked where this share of the photos of a have b."""


@dataclass(frozen=True)
class Boxes:
    """The true objects of each of `photos`, with the detector's numbers for their classes."""

    photos: list[Path]
    objects: list[Detections]

    def layout(self) -> np.ndarray:
        """(3, photos, classes): each class's largest box, and the centre of its boxes by area."""
        layout = np.zeros((3, len(self.photos), len(CLASSES)))
        for row, found in enumerate(self.objects):
            sizes = (found.classes == np.array(list(CLASSES))[:, None]) * areas(found.boxes)
            centres = sizes @ (found.boxes[:, :2] + found.boxes[:, 2:]) / 2
            layout[0, row] = sizes.max(axis=1, initial=0)
            layout[1:, row] = centres.T / sizes.sum(axis=1).clip(1e-12)
        return layout


def read_boxes(folder: Path) -> Boxes:
    """The boxes in a folder with `images` and COCO's `annotations/boxes.json`."""
    coco = json.loads((folder / "annotations/boxes.json").read_bytes())
    images = sorted(coco["images"], key=lambda image: image["file_name"])
    objects = []
    for image in images:
        own = [one for one in coco["annotations"] if one["image_id"] == image["id"]]
        boxes = np.array([one["bbox"] for one in own], np.float32).reshape(-1, 4)
        boxes[:, 2:] += boxes[:, :2]
        boxes /= [image["width"], image["height"]] * 2
        classes = np.array([one["category_id"] for one in own], np.uint8)
        objects.append(Detections(classes, np.ones(len(own), np.float32), boxes))
    return Boxes([folder / "images" / image["file_name"] for image in images], objects)


def derive_queries(boxes: Boxes) -> Iterator[Query]:
    """Every query that enough photos answer. Those with only small boxes of a word are left out."""
    names, words = np.array([photo.name for photo in boxes.photos]), list(CLASSES.values())
    largest, x, y = boxes.layout().transpose(0, 2, 1)
    present = largest >= PRESENT
    small = (largest > 0) & ~present

    def query(kind: str, answers: np.ndarray, *classes: int) -> Iterator[Query]:
        unclear = small[list(classes)].any(axis=0)
        if (answers & ~unclear).sum() >= LEAST_ANSWERS:
            text = f" {STRUCTURED.get(kind)} ".join(words[one] for one in classes)
            right, left_out = names[answers & ~unclear].tolist(), names[unclear].tolist()
            yield Query(kind, text, frozenset(right), frozenset(left_out))

    for a in range(len(words)):
        yield from query("one", present[a], a)
    for a, b in combinations(range(len(words)), 2):
        yield from query("and", present[a] & present[b], a, b)
    for a, b in permutations(range(len(words)), 2):
        both = present[a] & present[b]
        if both.sum() >= LEAST_RULED_OUT * present[a].sum():
            yield from query("without", present[a] & (largest[b] == 0), a, b)
        yield from query("above", both & (y[b] - y[a] >= ABOVE), a, b)
        yield from query("left", both & (x[b] - x[a] >= LEFT), a, b)
