"""YOLO: a text file of outlines under `labels/` for each photo under `images/`."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from petrilens.loader.datasets.classes import (
    CLASS_FILES,
    by_value,
    clean_word,
    read_class_lines,
    real_classes,
)
from petrilens.loader.datasets.dataset import Dataset
from petrilens.loader.datasets.outlines import (
    Labelled,
    Outlined,
    Polygon,
    largest_first,
    samples_of,
)
from petrilens.loader.datasets.photos import child, entries, is_photo, photos_in, stem_key, walk
from petrilens.loader.datasets.rasters import frame
from petrilens.loader.datasets.records import inside
from petrilens.loader.datasets.text import fault, quoted, read_text, some

YAML_SUFFIXES = (".yaml", ".yml")
MAX_YAML_BYTES = 2**21

_SPLITS = ("train", "val", "valid", "test")


def find_yolo(folder: Path, names_file: Path | None = None) -> Dataset | None:
    """The dataset in a folder, which may be the whole of it, `train` or `images/train`."""
    splits = [(images, _labels_of(images)) for images in _image_folders(folder)]
    pairs = [(images, labels) for images, labels in splits if labels]
    if not pairs and child(folder, *CLASS_FILES) and _labels_lie_beside(folder):
        pairs = [(folder, folder)]
    if not pairs:
        return None
    names_file = names_file or _names_file(folder, pairs[0][1])
    names, boxes_only = _names(names_file)
    classes = real_classes(names, names_file)
    photos = [photo for pair in pairs for photo in _photos(*pair, names, boxes_only)]
    parts = [images for images, _ in pairs]
    if len(parts) == 1:
        parts = [path for path in entries(parts[0]) if path.name.lower().startswith(_SPLITS)]
        parts = [path for path in parts if path.is_dir()]
    notes = (f"all splits are read as one; for one alone, name it: {some(parts)}",)
    name = folder.name if names_file.is_relative_to(folder) else names_file.parent.name
    samples = samples_of(photos, classes)
    return Dataset(name, "YOLO", classes, samples, partial=True, notes=notes if parts[1:] else ())


def _image_folders(folder: Path) -> list[Path]:
    if "images" in (folder.name.lower(), folder.parent.name.lower()):
        return [folder]
    holders = [folder, *filter(None, (child(folder, split) for split in _SPLITS))]
    found = (child(holder, "images") for holder in holders if holder.is_dir())
    return [images for images in found if images and images.is_dir()]


def _labels_lie_beside(folder: Path) -> bool:
    return any(is_photo(path) and path.with_suffix(".txt").is_file() for path in entries(folder))


def _labels_of(images: Path) -> Path | None:
    """The folder of label files that mirrors a folder of photos, if there is one."""
    top = images if images.name.lower() == "images" else images.parent
    labels = (child(top.parent, "labels") or top.parent / "labels") / images.relative_to(top)
    return labels if any(path.suffix.lower() == ".txt" for path in walk(labels)) else None


def _names_file(folder: Path, labels: Path) -> Path:
    for place in (folder, labels, *labels.parents[:3]):
        files = [path for path in entries(place) if path.suffix.lower() in YAML_SUFFIXES]
        files = [path for path in files if "names" in _settings(path)]
        if len(files) > 1 and len({tuple(_names(path)[0]) for path in files}) > 1:
            raise fault(place, f"the class names could be in {some(files)}; name that file")
        if found := (files[0] if files else child(place, *CLASS_FILES)):
            return found
    raise fault(folder, "has YOLO labels but no class names; add its data.yaml or a classes.txt")


def _settings(path: Path) -> dict[str, Any]:
    """The mapping in a YAML file.

    Every value stays text, so that a class named `no` or `007` keeps its name.
    """
    if len(text := read_text(path)) > MAX_YAML_BYTES:
        raise fault(path, f"is over {MAX_YAML_BYTES >> 20} MB; keep only its class names")
    try:
        document = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise fault(path, "is not valid YAML; correct it", mark and mark.line + 1) from None
    return document if isinstance(document, dict) else {}


def _names(path: Path) -> tuple[list[str], bool]:
    """The class of each number, and whether rows hold key points rather than outlines."""
    if path.suffix.lower() not in YAML_SUFFIXES:
        return read_class_lines(path), False
    settings = _settings(path)
    names = settings.get("names")
    if isinstance(names, list):
        names = {str(number): name for number, name in enumerate(names)}
    if not isinstance(names, dict) or not all(
        re.fullmatch(r"\d{1,9}", key) and isinstance(name, str) for key, name in names.items()
    ):
        raise fault(path, "needs `names`: a list of class names, or one for each number")
    numbered = {int(key): clean_word(name) for key, name in names.items()}
    return by_value(numbered, path), "kpt_shape" in settings


def _photos(images: Path, labels: Path, names: Sequence[str], boxes_only: bool) -> list[Outlined]:
    """Each photo with its objects.

    As in YOLO itself, a photo with no label file shows none of the classes.
    """
    files = {stem_key(path, labels): path for path in walk(labels) if path.suffix.lower() == ".txt"}
    photos = {photo: stem_key(photo, images) for photo in photos_in(images)}
    for key in sorted(files.keys() - photos.values()):
        if files[key].name.lower() not in CLASS_FILES:
            raise fault(files[key], f"has no photo of that name in {images}; add it or remove this")
    outlined = []
    for photo, key in photos.items():
        width, height, _ = frame(photo) or (1, 1, 1)
        objects = _objects(files[key], names, width, height, boxes_only) if key in files else []
        outlined.append(Outlined(photo, files.get(key, photo), width, height, objects))
    return outlined


def _objects(
    path: Path, names: Sequence[str], width: int, height: int, boxes_only: bool
) -> list[Labelled]:
    objects = []
    for line, text in enumerate(read_text(path).split("\n"), 1):
        if cells := text.split("#")[0].split():
            with inside(path, "this row", line):
                objects.append(_object(cells[:5] if boxes_only else cells, names, width, height))
    return largest_first(objects)


def _object(cells: list[str], names: Sequence[str], width: int, height: int) -> Labelled:
    try:
        number, *values = map(float, cells)
    except ValueError:
        raise ValueError("it must hold only numbers, with decimal points and spaces") from None
    if not (number.is_integer() and 0 <= number < len(names)):
        raise ValueError(f"class {quoted(cells[0])} is not among 0 to {len(names) - 1}")
    if len(values) < 4 or len(values) % 2:
        raise ValueError(f"it has {len(values)} numbers after the class, not x, y pairs")
    if not all(-0.5 <= value <= 1.5 for value in values):
        raise ValueError("its coordinates must be fractions of the photo, from 0 to 1")
    if len(values) == 4:
        return Labelled(names[int(number)])
    outline = Polygon(Polygon.of(values, 1, 1).points * (width, height))
    return Labelled(names[int(number)], (outline,))
