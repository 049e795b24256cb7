"""A table of ready-made regions: a row for each, with its photo, class and 16 descriptors."""

import re
import unicodedata
from collections import defaultdict
from pathlib import Path
from types import MappingProxyType

import numpy as np

from petrilens.loader.datasets.classes import clean_word, is_void, real_classes
from petrilens.loader.datasets.dataset import Dataset, DescribedPhoto
from petrilens.loader.datasets.tables import NO_VALUE, PHOTO_COLUMNS, Row, Table, column, headings
from petrilens.loader.datasets.text import fault, quoted, some
from petrilens.vision.sight import DESCRIPTORS

_CLASS_COLUMNS = ("label", "class", "class_name", "concept", "word", "keyword", "category")
_OTHER_NAMES = MappingProxyType({"size": ("area",), "boundary": ("boundary_area",)})
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,3})?", re.ASCII)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_FRACTIONS = slice(0, 5)
_LARGEST = 1e12


def _spellings(descriptor: str) -> tuple[str, ...]:
    parts = descriptor.split("_")
    others = _OTHER_NAMES.get(descriptor, ())
    return descriptor, "".join(parts), "_".join(parts[::-1]), *others


def is_header(row: Row) -> bool:
    """Whether the row names at least half of the descriptors.

    That is more than a table of boxes has, and lets an error name the missing ones.
    """
    names = set(headings(row))
    return 2 * sum(bool(names.intersection(_spellings(d))) for d in DESCRIPTORS) >= len(DESCRIPTORS)


def read_described(table: Table) -> Dataset:
    """The dataset in a table of regions, grouped by photo."""
    path, header = table.path, table.first
    label, *numbers = _columns(table)
    photo = column(header, (*PHOTO_COLUMNS, "name"), path)
    width = max(i for i, cell in enumerate(header.cells) if cell) + 1
    reader = _Numbers(path, header)
    photos: dict[str, list[tuple[str, list[float]]]] = defaultdict(list)
    for row in table.rest:
        if any(row.cells[width:]) or len(row.cells) < max(label, *numbers) + 1:
            problem = f"has {len(row.cells)} cells where the header has {width}"
            raise fault(path, f"{problem}; check its separators and decimal marks", row.line)
        name, word = f"line {row.line}" if photo is None else row[photo], clean_word(row[label])
        if not name or not word or word in NO_VALUE:
            problem = f"names no {'class' if name else 'photo'}; fill it in or delete the row"
            raise fault(path, problem, row.line)
        if not is_void(word):
            photos[name].append((word, [reader.read(row, i) for i in numbers]))
    reader.finish()
    described = tuple(
        DescribedPhoto(name, np.array([v for _, v in rows], np.float32), tuple(w for w, _ in rows))
        for name, rows in sorted(photos.items())
    )
    classes = real_classes(sorted({word for item in described for word in item.classes}), path)
    notes = _notes(described, photo is None)
    return Dataset(path.stem, "descriptors", classes, described=described, notes=notes)


def _columns(table: Table) -> list[int]:
    """The index of the class's column, and then that of each descriptor's."""
    wanted = {"label": _CLASS_COLUMNS} | {name: _spellings(name) for name in DESCRIPTORS}
    found = {name: column(table.first, names, table.path) for name, names in wanted.items()}
    if missing := [name for name, index in found.items() if index is None]:
        problem = f"has no column {some(missing, len(wanted))}; add or rename it"
        raise fault(table.path, problem, table.first.line)
    return [index for index in found.values() if index is not None]


def _notes(described: tuple[DescribedPhoto, ...], unnamed: bool) -> tuple[str, ...]:
    notes = []
    if unnamed:
        notes.append("no photo column, so each region is a photo of its own and has no context")
    if any(np.abs(photo.descriptors[:, _FRACTIONS] - 0.5).max() > 0.51 for photo in described):
        notes.append(
            "size, x, y, width and height are not fractions of the photo, "
            "so what is learnt will not fit the regions that annotate finds"
        )
    return tuple(notes)


class _Numbers:
    """Reads numbers with a decimal point or a decimal comma. One table has only one of them."""

    def __init__(self, path: Path, header: Row) -> None:
        self.path, self.header = path, header
        self.marks: dict[str, tuple[int, str]] = {}
        self.decimal_comma = False

    def read(self, row: Row, index: int) -> float:
        cell = unicodedata.normalize("NFKC", row[index]).replace("−", "-")
        text = cell.removesuffix("%").strip()
        if not _NUMBER.fullmatch(text) or abs(value := float(text.replace(",", "."))) > _LARGEST:
            problem = f"{self.header[index]} is {quoted(row[index])}; write a plain number, as 0.25"
            raise fault(self.path, problem, row.line)
        for mark in {".", ","}.intersection(text):
            self.marks.setdefault(mark, (row.line, text))
        self.decimal_comma |= "," in text and not _THOUSANDS.fullmatch(text)
        return value / 100 if cell.endswith("%") else value

    def finish(self) -> None:
        """Refuse a table in which a comma could be a decimal mark or part thousands."""
        if "," in self.marks and ("." in self.marks or not self.decimal_comma):
            line, text = self.marks[","]
            problem = f"the comma in {text} could be a decimal mark or part thousands"
            raise fault(self.path, f"{problem}; use one decimal mark and no grouping", line)
