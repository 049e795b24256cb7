"""Label Studio's own exports: JSON, JSON-MIN, CSV and TSV."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from petrilens.loader.datasets.classes import clean_word
from petrilens.loader.datasets.dataset import Dataset
from petrilens.loader.datasets.outlines import (
    Cover,
    Labelled,
    Outlined,
    Polygon,
    Runs,
    dataset_of,
    largest_first,
)
from petrilens.loader.datasets.photos import PhotoFinder, is_photo
from petrilens.loader.datasets.rasters import frame
from petrilens.loader.datasets.records import get, inside
from petrilens.loader.datasets.tables import Row, Table, headings
from petrilens.loader.datasets.text import fault

type Record = dict[str, Any]

_CHOICE_COLUMN = re.compile(r"choices?|labels?|class(es)?|categor(y|ies)|tags?", re.IGNORECASE)
_UPLOAD_PREFIX = re.compile(r"^[0-9a-f]{8}(-|__)")


def is_label_studio(document: object) -> bool:
    first = document[0] if isinstance(document, list) and document else None
    return isinstance(first, dict) and (
        {"data", "annotations"} <= {*first} or "annotation_id" in first
    )


def is_header(row: Row) -> bool:
    return {"annotation_id", "annotator"} <= {*headings(row)}


def read_label_studio(path: Path, tasks: list[Record]) -> Dataset:
    """The dataset in an export. Of several annotations of a photo, the last is read."""
    finder = PhotoFinder(path.parent)
    photos: dict[Path, Outlined] = {}
    for position, task in enumerate(tasks, 1):
        with inside(path, f"task {position}"):
            if (values := _values(task)) is None:
                continue
            photo = _photo(get(task, "data", dict) if "annotations" in task else task, path, finder)
            width, height, _ = frame(photo) or (1, 1, 1)
            objects = [item for value in values for item in _objects(value, width, height)]
        photos[photo] = Outlined(photo, path, width, height, largest_first(objects))
    return dataset_of(list(photos.values()), path.parent, "Label Studio")


def read_table(table: Table) -> Dataset:
    """The dataset in a CSV or TSV export, which is JSON-MIN with JSON in its cells."""
    tasks = []
    for row in table.rest:
        with inside(table.path, "this row", row.line):
            cells = (
                json.loads(cell) if cell.startswith(("[", "{")) else cell for cell in row.cells
            )
            tasks.append(dict(zip(headings(table.first), cells, strict=False)))
    return read_label_studio(table.path, tasks)


def _values(task: Record) -> list[Record] | None:
    """The values of a task's results, or None if nobody has labelled it."""
    if not isinstance(task, dict) or "annotations" in task:
        done = [a for a in get(task, "annotations", list) if not _is_cancelled(a)]
        results = get(done[-1], "result", list) if done else None
        return results and [
            get(r, "value", dict) for r in results if get(r, "type", str) != "relation"
        ]
    if not task.get("annotation_id"):
        return None
    values: list[Record] = []
    for key, cell in task.items():
        if isinstance(cell, str) and _CHOICE_COLUMN.fullmatch(key):
            values.append({"choices": [cell]})
        values += [v for v in (cell if isinstance(cell, list) else [cell]) if isinstance(v, dict)]
    return values


def _is_cancelled(annotation: object) -> bool:
    return isinstance(annotation, dict) and bool(annotation.get("was_cancelled"))


def _photo(data: Record, path: Path, finder: PhotoFinder) -> Path:
    """The photo in a task's data, by the name of its upload or by the name that it had before."""
    for value in data.values():
        address = unquote(str(value).rpartition("?d=")[2].partition("?")[0])
        if isinstance(value, str) and is_photo(Path(address)):
            name = address.replace("\\", "/").rpartition("/")[2]
            found = (finder.find(written, path) for written in (address, name))
            return next(filter(None, found), None) or finder.require(
                _UPLOAD_PREFIX.sub("", name), path
            )
    raise fault(path, "has a task that names no photo; export a project of images")


def _objects(value: Record, width: int, height: int) -> Iterator[Labelled]:
    """An object for each label of one result. Its coordinates are percentages."""
    keys = [key for key in value if key.endswith("labels") or key in ("choices", "taxonomy")]
    labels = [label for key in keys for label in get(value, key, list)]
    scale = np.array([width / 100, height / 100], np.float32)
    for label in labels:
        name = clean_word(str(label[-1] if isinstance(label, list) and label else label))
        if "points" in value:
            yield Labelled(name, (Polygon(Polygon.of(value["points"], 100, 100).points * scale),))
        elif "rle" in value:
            yield Labelled(name, (Runs.of(_brushed(get(value, "rle", list), width, height), 0, 0),))
        elif "radiusX" in value or "height" in value:
            sizes = ("radiusX", "radiusY") if "radiusX" in value else ("width", "height")
            numbers = [get(value, key, int, float) for key in ("x", "y", *sizes)]
            (x, y), (across, down) = Polygon.of(numbers, 100, 100).points * scale
            degrees = get(value, "rotation", int, float) % 360 if value.get("rotation") else 0
            if "radiusX" in value:
                yield Labelled(name, (Polygon.ellipse(x, y, across, down).turned(degrees, x, y),))
            else:
                yield Labelled(
                    name, box=Polygon.box(x, y, x + across, y + down).turned(degrees, x, y)
                )
        else:
            yield Labelled(name)


def _brushed(packed: list[int], width: int, height: int) -> Cover:
    """The pixels (height, width) of a brush stroke.

    Its bits hold the number of values, the size of one, four sizes for a run's length, and then
    runs: of one value repeated, or of as many values. A pixel has four, and the last is its alpha.
    """
    if not all(isinstance(byte, int) and 0 <= byte < 256 for byte in packed):
        raise ValueError("its brush stroke is not a list of bytes")
    bits, position = "".join(f"{byte:08b}" for byte in packed), 0

    def take(count: int) -> int:
        nonlocal position
        if (position := position + count) > len(bits):
            raise ValueError("its brush stroke is cut short")
        return int(bits[position - count : position], 2)

    if (total := take(32)) != 4 * width * height:
        raise ValueError(f"its brush stroke was not drawn on a photo of {width}×{height}")
    size, run_sizes = take(5) + 1, [take(4) + 1 for _ in range(4)]
    values = bytearray()
    while len(values) < total:
        repeats, run = take(1), take(run_sizes[take(2)]) + 1
        values += (
            bytes([take(size) > 0]) * run if repeats else bytes(take(size) > 0 for _ in range(run))
        )
    return np.frombuffer(values, bool)[3:total:4].reshape(height, width)
