"""COCO: instances as polygons or run lengths, and panoptic segments."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from petrilens.loader.datasets.classes import real_classes
from petrilens.loader.datasets.dataset import VOID, Dataset, Mask, Sample
from petrilens.loader.datasets.outlines import (
    Labelled,
    Outlined,
    Polygon,
    Runs,
    Shape,
    largest_first,
    samples_of,
    unpack_runs,
)
from petrilens.loader.datasets.photos import PhotoFinder
from petrilens.loader.datasets.rasters import (
    check_size,
    frame,
    quarter_turn,
    read_values,
    upright,
)
from petrilens.loader.datasets.records import get, identifier, inside, length, whole, word
from petrilens.loader.datasets.text import fault, quoted, some

type Record = dict[str, Any]


@dataclass(frozen=True)
class _Image:
    photo: Path
    width: int
    height: int


def is_coco(document: object) -> bool:
    return isinstance(document, dict) and {"images", "annotations", "categories"} <= {*document}


def read_coco(path: Path, document: Record) -> Dataset:
    """The dataset that a COCO document describes.

    Photos that are not on disk are left out, as people often hold only a part of COCO.
    """
    with inside(path, "the top level"):
        lists = {key: get(document, key, list) for key in ("categories", "images", "annotations")}
    names = _categories(path, lists["categories"])
    classes = real_classes(names.values(), path)
    root = path.parent.parent if path.parent.name.lower() == "annotations" else path.parent
    images, absent = _images(path, lists["images"], PhotoFinder(root))
    records = _by_image(path, lists["annotations"], images)
    panoptic = any("segments_info" in record for record in lists["annotations"])
    if panoptic:
        index = {name: i for i, name in enumerate(classes)}
        found = (_panoptic(path, image, *records[image][0], names, index) for image in records)
        samples = tuple(sorted(found, key=lambda sample: sample.path))
    else:
        present = dict.fromkeys(image for image in images.values() if image)
        outlined = [_instances(path, image, records.get(image, []), names) for image in present]
        samples = samples_of(outlined, classes)
    notes = (f"left out, not found in {root}: {some(absent)}",) if absent else ()
    layout = "COCO panoptic" if panoptic else "COCO"
    return Dataset(root.name, layout, classes, samples, partial=not panoptic, notes=notes)


def _categories(path: Path, records: list[Record]) -> dict[str, str]:
    """The name of each category, by id."""
    names: dict[str, str] = {}
    for position, record in enumerate(records):
        with inside(path, f"categories[{position}]"):
            name = word(record, "name")
            if names.setdefault(identifier(record, "id"), name) != name:
                raise ValueError(f"another category has the id {quoted(record['id'])}")
    return names


def _images(
    path: Path, records: list[Record], finder: PhotoFinder
) -> tuple[dict[str, _Image | None], list[str]]:
    """Each image by id, or None where its photo is absent, and the absent files' names."""
    images: dict[str, _Image | None] = {}
    absent = []
    for position, record in enumerate(records):
        with inside(path, f"images[{position}]"):
            photo = finder.find(get(record, "file_name", str), path)
            image = _Image(photo, *_size(record, photo)) if photo else None
            if images.setdefault(identifier(record, "id"), image) != image:
                raise ValueError(f"another image has the id {quoted(record['id'])}")
            if photo is None:
                absent.append(quoted(record["file_name"]))
    if not any(images.values()):
        named = f" ({some(absent)})" if absent else ""
        raise fault(path, f"none of its photos{named} is in {finder.root}; put them there")
    return images, absent


def _size(record: Record, photo: Path) -> tuple[int, int]:
    if not (record.get("width") or record.get("height")) and (found := frame(photo)):
        return found[:2]
    return length(record, "width"), length(record, "height")


def _by_image(
    path: Path, records: list[Record], images: Mapping[str, _Image | None]
) -> dict[_Image, list[tuple[str, Record]]]:
    """The annotations of each image that is present, each with its place in the file."""
    grouped = defaultdict(list)
    for position, record in enumerate(records):
        with inside(path, where := f"annotations[{position}]"):
            if (key := identifier(record, "image_id")) not in images:
                raise ValueError(f"no image has the id {quoted(key)}")
            if image := images[key]:
                grouped[image].append((where, record))
    return grouped


def _category(record: Record, names: Mapping[str, str]) -> str:
    if (key := identifier(record, "category_id")) not in names:
        raise ValueError(f"no category has the id {quoted(key)}")
    return names[key]


def _instances(
    path: Path, image: _Image, records: list[tuple[str, Record]], names: Mapping[str, str]
) -> Outlined:
    objects = []
    for where, record in records:
        with inside(path, where):
            shapes = _shapes(record.get("segmentation") or [], image, path)
            objects.append(Labelled(_category(record, names), shapes, _box(record, image)))
    return Outlined(image.photo, path, image.width, image.height, largest_first(objects))


def _box(record: Record, image: _Image) -> Polygon | None:
    """The `bbox` of an annotation that has no outline."""
    match record.get("bbox"):
        case [
            int() | float() as x,
            int() | float() as y,
            int() | float() as w,
            int() | float() as h,
        ] if not record.get("segmentation"):
            return Polygon.of(Polygon.box(x, y, x + w, y + h).points, image.width, image.height)
    return None


def _shapes(segmentation: object, image: _Image, path: Path) -> tuple[Shape, ...]:
    """The polygons or the run lengths of one segmentation.

    The form is told from the value itself, as tools set `iscrowd` freely.
    """
    if isinstance(segmentation, dict):
        check_size(image.width, image.height, path)
        return (_runs(segmentation, image),)
    if not isinstance(segmentation, list):
        raise ValueError("its segmentation is neither polygons nor run lengths")
    nested = all(isinstance(part, list) for part in segmentation)
    parts = segmentation if nested else [segmentation]
    if len(parts) > 2 and all(len(part) == 2 for part in parts):
        parts = [parts]
    polygons = (Polygon.of(part, image.width, image.height) for part in parts)
    return tuple(polygon for polygon in polygons if len(polygon.points) >= 3)


def _runs(record: Record, image: _Image) -> Runs:
    if [*map(whole, get(record, "size", list))] != [str(image.height), str(image.width)]:
        expected = f"the image's [{image.height}, {image.width}]"
        raise ValueError(f"its size {quoted(record['size'])} is not {expected}")
    counts = get(record, "counts", list, str)
    lengths = unpack_runs(counts) if isinstance(counts, str) else counts
    if not all(isinstance(n, int | float) and n >= 0 and n % 1 == 0 for n in lengths):
        raise ValueError("its run lengths must be whole numbers from 0, without quotes")
    if sum(lengths) != image.width * image.height:
        raise ValueError("its run lengths do not add up to the image's pixels")
    return Runs(np.array(lengths, np.int32), image.height)


def _panoptic(
    path: Path,
    image: _Image,
    where: str,
    record: Record,
    names: Mapping[str, str],
    index: Mapping[str, int],
) -> Sample:
    """The sample of one panoptic annotation. Its mask is read once now, to check it."""
    with inside(path, where):
        segments = get(record, "segments_info", list)
        words = {get(segment, "id", int): _category(segment, names) for segment in segments}
        name = get(record, "file_name", str)
        folders = (path.with_suffix(""), path.parent, path.parent / "masks")
        files = (folder / name.replace("\\", "/") for folder in folders)
        if (file := next((f for f in files if f.is_file() and f != image.photo), None)) is None:
            raise ValueError(f"its mask {quoted(name)} is not in {path.with_suffix('')}")
    indices = {0: VOID} | {segment: index.get(name, VOID) for segment, name in words.items()}
    height, width = _read_segments(file, indices, 1).shape
    read = partial(_read_segments, file, indices, quarter_turn(width, height, image.photo, file))
    return Sample(image.photo, frozenset(name for name in words.values() if name in index), read)


def _read_segments(file: Path, indices: Mapping[int, int], orientation: int) -> Mask:
    """The mask (height, width) from a PNG of segment ids. `indices` gives each id's class."""
    values = read_values(file)[0]
    segments = np.array(sorted(segment for segment in indices if 0 <= segment < 2**32))
    position = np.searchsorted(segments, values).clip(max=len(segments) - 1)
    if (unlisted := values[segments[position] != values]).size:
        problem = f"segment {unlisted[0]} is not in the image's segments_info"
        raise fault(file, f"{problem}; export the masks and the JSON file together")
    return upright(
        np.array([indices[s] for s in segments.tolist()], np.int16)[position], orientation
    )
