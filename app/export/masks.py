"""`export masks`: a PNG for each photo, whose pixels are lines of a class list."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
from PIL import Image

from petrilens.errors import DatasetError, PetrilensError, UnreadablePhotoError
from petrilens.export.pixels import region_image
from petrilens.export.records import ExportedPhoto, ExportReport, Target
from petrilens.files.atomic import write_atomically
from petrilens.files.identity import path_to_text
from petrilens.loader.datasets.classes import is_void, read_class_lines
from petrilens.results import Skipped

CLASS_LIST = "classes.txt"
MAX_8_BIT_CLASSES = 255
"""The value 255 means void in an 8-bit mask, so more classes take 16 bits."""

MAX_16_BIT_CLASSES = 65_535


def export_masks(
    photos: Iterable[ExportedPhoto],
    folder: Target,
    classes: Annotated[Path | None, "The classes to choose from, one a line."] = None,
) -> ExportReport:
    """Write `<stem>.png` for each photo, in the photos' folder tree below their common parent.

    Without `classes`, the list is the folder's own classes.txt, which is made from the classes of
    the photos' regions if it is not there yet. `photos` is walked twice, and never held whole.
    """
    classes = classes or (folder / CLASS_LIST if (folder / CLASS_LIST).exists() else None)
    given = _read_classes(classes) if classes else None
    root, found = _root_and_classes(photos)
    if root is None:
        return ExportReport(0)
    names = given or _write_classes(found, folder / CLASS_LIST)
    written, skipped = [], []
    for photo in filter(lambda photo: photo.paths, photos):
        try:
            if not photo.paths[0].is_relative_to(root):
                raise UnreadablePhotoError("it moved during the export: export it again")
            target = folder / photo.paths[0].relative_to(root).with_suffix(".png")
            if os.path.lexists(target):
                raise UnreadablePhotoError(f"{path_to_text(target)} exists, and is not overwritten")
            mask = _mask(photo, names)
        except UnreadablePhotoError as error:
            skipped.append(Skipped(photo.paths[0], str(error)))
            continue
        with write_atomically(target, overwrite=False) as file:
            mask.save(file, "PNG")
        written.append(target)
    return ExportReport(len(written), tuple(written), skipped=tuple(skipped))


def _root_and_classes(photos: Iterable[ExportedPhoto]) -> tuple[Path | None, set[str]]:
    """The photos' common parent, and the classes of their regions."""
    root, found = None, set[str]()
    for photo in filter(lambda photo: photo.paths, photos):
        parent = photo.paths[0].parent
        if root and root.anchor != parent.anchor:
            raise PetrilensError("The photos lie on several drives: pick one with --query in:DIR")
        root = Path(os.path.commonpath([root or parent, parent]))
        found.update(region.concept for region in photo.regions)
    return root, found


def _read_classes(file: Path) -> list[str]:
    names = read_class_lines(file)
    if all(map(is_void, names)) or len(names) > MAX_16_BIT_CLASSES:
        raise DatasetError(f"{file} must name from 1 to {MAX_16_BIT_CLASSES:,} classes, one a line")
    return names


def _write_classes(found: set[str], file: Path) -> list[str]:
    """Write the class list in alphabetical order, and return it."""
    names = sorted(found - {""})
    if all(map(is_void, names)):
        raise PetrilensError("No region has a class: name the classes with --classes")
    with write_atomically(file, overwrite=False) as stream:
        stream.write("".join(f"{name}\n" for name in names).encode())
    return names


def _mask(photo: ExportedPhoto, names: Sequence[str]) -> Image.Image:
    """An image of the photo's size, where each pixel is the index of its truest class."""
    if photo.region_truths is None:
        raise UnreadablePhotoError("it has no classified region: annotate it again")
    lines = np.flatnonzero([not is_void(name) for name in names])
    truths = photo.region_truths([names[line] for line in lines.tolist()])
    return region_image(
        photo, lines[truths.argmax(axis=1)], sixteen_bit=len(names) > MAX_8_BIT_CLASSES
    )
