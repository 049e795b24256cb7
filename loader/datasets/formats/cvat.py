"""CVAT for images: one XML file with the shapes of every photo."""

from pathlib import Path

import numpy as np
from lxml import etree

from petrilens.loader.datasets.dataset import Dataset
from petrilens.loader.datasets.outlines import (
    Labelled,
    Outlined,
    Polygon,
    Runs,
    dataset_of,
    largest_first,
)
from petrilens.loader.datasets.photos import PhotoFinder
from petrilens.loader.datasets.rasters import check_size
from petrilens.loader.datasets.records import get, inside, length, word
from petrilens.loader.datasets.text import fault


def is_cvat(root: etree._Element) -> bool:
    return root.tag == "annotations"


def read_cvat(path: Path, root: etree._Element) -> Dataset:
    """The dataset that a CVAT document describes."""
    if root.find("track") is not None:
        raise fault(path, "holds the tracks of a video; export it as CVAT for images")
    finder = PhotoFinder(path.parent)
    photos = [_outlined(path, image, finder) for image in root.iterfind("image")]
    return dataset_of(photos, path.parent, "CVAT")


def _outlined(path: Path, image: etree._Element, finder: PhotoFinder) -> Outlined:
    with inside(path, "this image", image.sourceline):
        record = dict(image.attrib)
        photo = finder.require(get(record, "name", str), path, image.sourceline)
        width, height = length(record, "width"), length(record, "height")
    layers: dict[float, list[Labelled]] = {}
    for shape in image.iterfind("*[@label]"):
        with inside(path, f"this {shape.tag!s}", shape.sourceline):
            layer = layers.setdefault(float(shape.get("z_order") or 0), [])
            layer.append(_object(shape, width, height, path))
    objects = [item for order in sorted(layers) for item in largest_first(layers[order])]
    return Outlined(photo, path, width, height, objects)


def _object(shape: etree._Element, width: int, height: int, path: Path) -> Labelled:
    """One shape. Tags, points, lines, cuboids and skeletons give their word alone."""
    record = dict(shape.attrib)
    name = word(record, "label")

    def numbers(*keys: str) -> list[float]:
        return [float(get(record, key, str)) for key in keys]

    def turned(outline: Polygon) -> Polygon:
        points = Polygon.of(outline.points, width, height).points
        x, y = points.mean(0)
        return Polygon.of(
            outline.turned(float(shape.get("rotation") or 0), x, y).points, width, height
        )

    match shape.tag:
        case "box":
            return Labelled(name, box=turned(Polygon.box(*numbers("xtl", "ytl", "xbr", "ybr"))))
        case "ellipse":
            return Labelled(name, (turned(Polygon.ellipse(*numbers("cx", "cy", "rx", "ry"))),))
        case "polygon":
            points = get(record, "points", str).replace(";", ",").split(",")
            return Labelled(name, (Polygon.of(points, width, height),))
        case "mask":
            across, down = length(record, "width"), length(record, "height")
            check_size(across, down, path)
            runs = [int(run) for run in get(record, "rle", str).split(",")]
            if min(runs) < 0 or sum(runs) != across * down:
                raise ValueError("its run lengths do not add up to its width × height")
            cover = np.repeat(np.arange(len(runs)) % 2 == 1, runs).reshape(down, across)
            left, top = (int(get(record, key, str).partition(".")[0]) for key in ("left", "top"))
            return Labelled(name, (Runs.of(cover, left, top),))
    return Labelled(name)
