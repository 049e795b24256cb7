"""Lists of boxes that give each photo its words: Create ML, RetinaNet, Keras YOLO and DOTA."""

import re
from pathlib import Path
from typing import Any

from petrilens.loader.datasets.classes import (
    CLASS_FILES,
    classes_and_samples,
    clean_word,
    read_class_lines,
)
from petrilens.loader.datasets.dataset import Dataset
from petrilens.loader.datasets.photos import PhotoFinder, child, files_in, is_photo
from petrilens.loader.datasets.records import get, inside, word
from petrilens.loader.datasets.tables import Row, Table
from petrilens.loader.datasets.text import fault, quoted, read_text

_NUMBER = r"-?\d+(?:\.\d*)?"
_KERAS_BOX = re.compile(rf"\s(?:{_NUMBER},){{4}}(\d{{1,9}})(?=\s|$)")
_DOTA_ROW = re.compile(rf"\s*(?:{_NUMBER}\s+){{8}}(\S.*?)(?:\s+\d)?\s*")


def is_create_ml(document: object) -> bool:
    first = document[0] if isinstance(document, list) and document else None
    return (
        isinstance(first, dict)
        and "annotations" in first
        and bool({"image", "imagefilename"} & {*first})
    )


def read_create_ml(path: Path, records: list[dict[str, Any]]) -> Dataset:
    finder = PhotoFinder(path.parent)
    words: dict[Path, set[str]] = {}
    for position, record in enumerate(records):
        with inside(path, f"record {position + 1}"):
            labels = {word(box, "label") for box in get(record, "annotations", list)}
            written = get(record, "image" if "image" in record else "imagefilename", str)
        words.setdefault(finder.require(written, path), set()).update(labels)
    return _dataset(words, path.parent, "Create ML")


def is_retinanet_row(row: Row) -> bool:
    """Whether the row is a photo, the four cells of a box, and a class. The box is not read."""
    box = [cell for cell in row.cells[1:5] if re.match(_NUMBER, cell)]
    return is_photo(Path(row[0])) and len(box) > 2 and bool(row[5]) and not any(row.cells[6:])


def read_retinanet(table: Table) -> Dataset:
    finder = PhotoFinder(table.path.parent)
    words: dict[Path, set[str]] = {}
    for row in (table.first, *table.rest):
        if any(row.cells[1:]) and not is_retinanet_row(row):
            raise fault(table.path, "is not a photo, a box and a class; correct it", row.line)
        photo = finder.require(row[0], table.path, row.line)
        words.setdefault(photo, set()).add(clean_word(row[5]))
    return _dataset(words, table.path.parent, "RetinaNet")


def find_keras(folder: Path) -> Dataset | None:
    """The dataset in `_annotations.txt`, whose lines are a photo and its boxes."""
    if not (path := child(folder, "_annotations.txt")):
        return None
    if not (class_file := child(folder, *CLASS_FILES)):
        raise fault(folder, f"has {path.name} but no _classes.txt; write one class a line")
    names, finder = read_class_lines(class_file), PhotoFinder(folder)
    words: dict[Path, set[str]] = {}
    for line, text in enumerate(read_text(path).split("\n"), 1):
        if text.strip():
            numbers = [int(number) for number in _KERAS_BOX.findall(text)]
            if (last := max(numbers, default=0)) >= len(names):
                raise fault(path, f"class {last} has no line in {class_file.name}; add it", line)
            photo = finder.require(_KERAS_BOX.sub("", text), path, line)
            words.setdefault(photo, set()).update(names[number] for number in numbers)
    return _dataset(words, folder, "Keras YOLO")


def find_dota(folder: Path) -> Dataset | None:
    """The dataset in `labelTxt/`, whose lines are the corners of a turned box and its class."""
    finder = PhotoFinder(folder)
    words: dict[Path, set[str]] = {}
    for path in files_in(child(folder, "labelTxt"), ".txt"):
        found = words.setdefault(finder.require(path.stem, path), set())
        for line, text in enumerate(read_text(path).split("\n"), 1):
            if match := _DOTA_ROW.fullmatch(text):
                found.add(clean_word(match[1]))
            elif text.strip() and not text.startswith(("imagesource:", "gsd:")):
                raise fault(path, f"{quoted(text)} is not 8 numbers and a class; correct it", line)
    return _dataset(words, folder, "DOTA") if words else None


def _dataset(words: dict[Path, set[str]], folder: Path, layout: str) -> Dataset:
    return Dataset(folder.name, layout, *classes_and_samples(words, folder), partial=True)
