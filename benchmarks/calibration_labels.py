"""The labelled photos that calibrate.py fits on. No test split is among them."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from animal_labels import GROUPS, KINDS
from box_queries import PRESENT, Boxes
from mask_queries import PRESENT as MASK_PRESENT

from petrilens.inference.recognisers.ensemble import Recognisers
from petrilens.loader.datasets.dataset import VOID
from petrilens.loader.datasets.layouts import read_dataset
from petrilens.vision.detr.checkpoint import CLASSES

STUFF = {
    "wall": "wall-brick wall-stone wall-tile wall-wood wall-other-merged",
    "floor": "floor-wood floor-other-merged", "ceiling": "ceiling-merged", "carpet": "rug-merged",
    "cabinet": "cabinet-merged", "countertop": "counter", "shelf": "shelf", "curtain": "curtain",
    "door": "door-stuff", "window": "window-other window-blind", "mirror": "mirror-stuff",
    "towel": "towel", "stairs": "stairs", "sky": "sky-other-merged", "tree": "tree-merged",
    "grass": "grass-merged", "road": "road", "sidewalk": "pavement-merged", "dirt": "dirt-merged",
    "building": "building-other-merged house", "fence": "fence-merged", "rock": "rock-merged",
    "water": "river sea water-other", "mountain": "mountain-merged", "snow": "snow", "sand": "sand",
}  # fmt: skip
"""The concepts that COCO's panoptic classes stand for."""

SIFT_FLOW_STEP = 4
"""Every fourth of its training photos is enough, and keeps landscapes from ruling the fit."""


@dataclass(frozen=True)
class Labels:
    """`sizes` (photos, words) is 0 where a word is absent, and from 1 where it counts as present.

    `weight` is that of each pair in the fit: less where labels are incomplete or photos alike.
    `boxed` says that things of any size are labelled.
    """

    name: str
    photos: list[Path]
    words: list[str]
    sizes: np.ndarray
    weight: float
    boxed: bool = False


def all_labels(data: Path, boxes: Boxes, recognisers: Recognisers) -> list[Labels]:
    """Things, stuff, landscapes, close-ups and animals."""
    return [
        Labels("everyday", boxes.photos, [*CLASSES.values()], boxes.layout()[0] / PRESENT, 2, True),
        _stuff(data / "everyday"),
        _absent(boxes.photos[::2], recognisers),
        _masks("SIFT Flow", data / "siftflow/train", SIFT_FLOW_STEP, 0.5),
        _masks("MSRC-21", data / "msrc21/train", 1, 0.3),
        _animals(data / "animals"),
    ]


def _stuff(folder: Path) -> Labels:
    coco = json.loads((folder / "annotations/panoptic.json").read_bytes())
    images = {image["id"]: image for image in coco["images"]}
    names = {category["id"]: category["name"] for category in coco["categories"]}
    photos, sizes = [], []
    for labelled in coco["annotations"]:
        image = images[labelled["image_id"]]
        least = PRESENT * image["width"] * image["height"]
        found = [(names[one["category_id"]], one["area"]) for one in labelled["segments_info"]]
        photos.append(folder / "images" / image["file_name"])
        sizes.append([sum(a for n, a in found if n in of.split()) / least for of in STUFF.values()])
    return Labels("everyday stuff", photos, [*STUFF], np.array(sizes), 0.7)


def _absent(photos: list[Path], recognisers: Recognisers) -> Labels:
    """The animals that are no kin of COCO's classes are taken to be in none of its photos."""
    hierarchy, known = recognisers.hierarchy, recognisers.objects.places
    kin = {*hierarchy.kinds[known].indices, *hierarchy.kinds_of[known].indices}
    animals = [hierarchy.concepts[p] for p in hierarchy.below(hierarchy.index["animal"])]
    words = [a.name for a in animals if a.kind == "image" and hierarchy.index[a.name] not in kin]
    return Labels("absent animals", photos, words, np.zeros((len(photos), len(words))), 1)


def _masks(name: str, folder: Path, step: int, weight: float) -> Labels:
    dataset = read_dataset(folder)
    samples = sorted(dataset.samples, key=lambda sample: sample.path)[::step]
    masks = (sample.mask() for sample in samples if sample.mask)
    sizes = [np.bincount(m[m != VOID], minlength=len(dataset.classes)) / m.size for m in masks]
    photos = [sample.path for sample in samples]
    return Labels(name, photos, [*dataset.classes], np.array(sizes) / MASK_PRESENT, weight)


def _animals(folder: Path) -> Labels:
    photos = sorted(folder.glob("*/*"))
    species = {photo.parent.name: {photo.parent.name} for photo in photos} | KINDS
    words = species | {"bird": GROUPS["bird"], "giraffe": (), "teddy bear": ()}
    sizes = [[photo.parent.name in kinds for kinds in words.values()] for photo in photos]
    return Labels("animals", photos, [*words], np.array(sizes, float), 0.5)
