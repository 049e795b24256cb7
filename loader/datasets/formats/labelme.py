"""LabelMe and X-AnyLabeling: one JSON file of shapes for each photo."""

import base64
import hashlib
import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from petrilens.folders import cache_folder
from petrilens.loader.datasets.classes import clean_word
from petrilens.loader.datasets.dataset import Dataset
from petrilens.loader.datasets.outlines import Labelled, Outlined, Polygon, Runs, Shape, dataset_of
from petrilens.loader.datasets.photos import PhotoFinder
from petrilens.loader.datasets.rasters import decode, frame
from petrilens.loader.datasets.records import get, inside, length, word
from petrilens.loader.datasets.text import fault, quoted, read_json

_WITHOUT_AREA = ("point", "points", "line", "linestrip", "cuboid")
_OUTLINES = ("polygon", "oriented_rectangle", "rotation", "quadrilateral")


def is_labelme(document: object) -> bool:
    return isinstance(document, dict) and "shapes" in document


def read_labelme(folder: Path, files: Iterable[Path]) -> Dataset:
    """The dataset in those of the JSON files that are LabelMe's."""
    finder = PhotoFinder(folder)
    photos: dict[Path, Outlined] = {}
    for path in files:
        if is_labelme(document := read_json(path)):
            photo = _outlined(path, document, finder)
            if (first := photos.setdefault(photo.photo, photo)) is not photo:
                raise fault(path, f"labels the same photo as {first.source}; keep one")
    return dataset_of(list(photos.values()), folder, "LabelMe")


def _outlined(path: Path, document: dict[str, Any], finder: PhotoFinder) -> Outlined:
    with inside(path, "the top level"):
        photo = _photo(path, document, finder)
        if not document.get("imageWidth") and (found := frame(photo)):
            width, height = found[:2]
        else:
            width, height = length(document, "imageWidth"), length(document, "imageHeight")
        records = get(document, "shapes", list)
        flags = get(document, "flags", dict) if document.get("flags") else {}
    objects = [Labelled(clean_word(name)) for name, checked in flags.items() if checked is True]
    for position, record in enumerate(records):
        with inside(path, f"shapes[{position}]"):
            objects.append(Labelled(word(record, "label"), _shapes(record, width, height, path)))
    return Outlined(photo, path, width, height, objects)


def _photo(path: Path, document: dict[str, Any], finder: PhotoFinder) -> Path:
    """The photo that a document labels. One that it only embeds is written to the cache.

    `imagePath` goes stale when files are renamed, so the file's own name is tried too.
    """
    written = str(document.get("imagePath") or "")
    beside = str(path.relative_to(finder.root).with_suffix(""))
    for name in (written, beside, written.replace("\\", "/").rpartition("/")[2]):
        if photo := finder.find(name, path):
            return photo
    if not document.get("imageData"):
        raise fault(path, f"there is no photo {quoted(written)}; put it beside this file")
    data = base64.b64decode(get(document, "imageData", str))
    photo = cache_folder() / "labelme" / hashlib.sha256(data).hexdigest()[:32] / f"{path.stem}.jpg"
    photo.parent.mkdir(parents=True, exist_ok=True)
    if not photo.is_file() or photo.stat().st_size != len(data):
        photo.write_bytes(data)
    return photo


def _shapes(record: dict[str, Any], width: int, height: int, path: Path) -> tuple[Shape, ...]:
    """The area of one LabelMe shape, or nothing for points and lines."""
    kind = record.get("shape_type") or "polygon"
    if kind in _WITHOUT_AREA:
        return ()
    points = Polygon.of(get(record, "points", list), width, height).points
    if len(points) < 2:
        raise ValueError(f"a {quoted(kind)} needs at least two points")
    if kind == "rectangle":
        return (Polygon.box(*points.min(0), *points.max(0)),)
    if kind == "circle":
        (x, y), radius = points[0], float(np.linalg.norm(points[1] - points[0]))
        return (Polygon.ellipse(x, y, radius, radius),)
    if kind == "mask":
        try:
            data = io.BytesIO(base64.b64decode(get(record, "mask", str)))
            with Image.open(data, formats=["PNG"]) as image:
                return (Runs.of(decode(image, path) > 0, *points[0].astype(int).tolist()),)
        except OSError, SyntaxError, Image.DecompressionBombError:
            raise ValueError("its mask is not a PNG image") from None
    if kind not in _OUTLINES:
        raise ValueError(f"the shape_type {quoted(kind)} is unknown")
    return (Polygon(points),)
