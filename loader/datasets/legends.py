"""What the values and colours of a mask mean, and the files in which each tool says so."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from petrilens.loader.datasets.classes import (
    CLASS_FILES,
    by_value,
    clean_word,
    is_background,
    read_class_lines,
    real_classes,
)
from petrilens.loader.datasets.dataset import VOID, Mask
from petrilens.loader.datasets.photos import child, files_in
from petrilens.loader.datasets.rasters import read_values, upright
from petrilens.loader.datasets.records import get, inside, whole, word
from petrilens.loader.datasets.tables import Row, find_table, headings
from petrilens.loader.datasets.text import fault, quoted, read_json, read_text

_UNLISTED = -2
_GREY = 0x010101


@dataclass(frozen=True, eq=False)
class Legend:
    """What a mask's values mean: each one's index in `classes`, and the value of each colour."""

    source: Path
    classes: tuple[str, ...]
    indices: Mask
    colours: Mapping[int, int] = field(default_factory=dict)
    has_background: bool = False

    @classmethod
    def of(
        cls, names: Sequence[str], source: Path, colours: Mapping[int, int] | None = None
    ) -> Legend:
        """The legend in which value i means `names[i]`. Unless named, 255 and 65535 are void."""
        classes = real_classes(names, source)
        index = {name: i for i, name in enumerate(classes)}
        indices = np.full(max(65_536, len(names)), _UNLISTED, np.int16)
        indices[[255, 65_535]] = VOID
        indices[: len(names)] = [index.get(name, VOID) for name in names]
        return cls(source, classes, indices, colours or {}, any(map(is_background, names)))

    def read(self, path: Path, orientation: int = 1) -> Mask:
        """The upright mask (height, width) in a file, as indices into `classes`."""
        values, coloured = read_values(path)
        if coloured:
            seen, where = np.unique(values, return_inverse=True)
            values = np.array(self._values_of(seen.tolist(), path))[where].reshape(values.shape)
        mask = self.indices.take(values, mode="clip")
        if (unlisted := (mask == _UNLISTED) | (values < 0) | (values > 65_535)).any():
            y, x = np.unravel_index(unlisted.argmax(), mask.shape)
            problem = f"value {values[y, x]} at pixel ({x}, {y}) has no line in {self.source.name}"
            raise fault(path, f"{problem}, whose first line is 0; add it, or use 255 for void")
        return upright(mask, orientation)

    def _values_of(self, colours: list[int], path: Path) -> list[int]:
        if all(colour in self.colours for colour in colours):
            return [self.colours[colour] for colour in colours]
        if all(colour % _GREY == 0 for colour in colours):
            return [colour // _GREY for colour in colours]
        raise fault(path, "holds colours, not class numbers; save it as a grey or palette PNG")


def find_legend(folder: Path) -> Legend | None:
    """The legend that a file directly in the folder gives, if one does."""
    if file := child(folder, "labelmap.txt", "label_colors.txt"):
        return _colour_list(file)
    if file := child(folder, *CLASS_FILES):
        return Legend.of(read_class_lines(file), file)
    if file := child(folder, "class_id_to_name.json"):
        with inside(file, "the top level"):
            if not isinstance(document := read_json(file), dict):
                raise ValueError("it must give a name for each number")
            names = {int(key): word(document, key) for key in document}
        return Legend.of(by_value(names, file), file)
    mappings = (file for file in files_in(folder, ".json") if "map" in file.stem.lower())
    return pixel_table(folder) or next(filter(None, map(_colour_mapping, mappings)), None)


def pixel_table(folder: Path) -> Legend | None:
    """The legend in Roboflow's `_classes.csv`, if it has the columns `Pixel Value` and `Class`."""
    file = child(folder, "_classes.csv", "_classes.tsv")
    if not file or not (table := find_table(file, _is_pixel_header)):
        return None
    value, name = map(headings(table.first).index, ("pixel_value", "class"))
    names: dict[int, str] = {}
    for row in table.rest:
        with inside(file, "this row", row.line):
            if not (number := whole(row[value])).isdecimal():
                raise ValueError(f"the pixel value {quoted(row[value])} is no whole number")
            if names.setdefault(int(number), clean_word(row[name])) != clean_word(row[name]):
                raise ValueError(f"value {number} is named twice")
    return Legend.of(by_value(names, file), file)


def _is_pixel_header(row: Row) -> bool:
    return {"pixel_value", "class"} <= {*headings(row)}


def _colour(channels: Sequence[object]) -> int:
    """Red, green and blue as 0xBBGGRR."""
    return int.from_bytes(bytes(int(str(channel)) for channel in channels), "little")


def _colour_list(path: Path) -> Legend:
    """The legend in one of CVAT's lists, with lines such as `cat:64,0,0::` or `64 0 0 cat`."""
    names: list[str] = []
    colours: dict[int, int] = {}
    for line, text in enumerate(read_text(path).split("\n"), 1):
        if text.strip() and not text.startswith("#"):
            if len(cells := text.split(maxsplit=3)) == 4 and "".join(cells[:3]).isdecimal():
                name, channels = cells[3], cells[:3]
            else:
                name, _, rest = text.partition(":")
                channels = rest.partition(":")[0].replace(",", " ").split()
            with inside(path, "this row", line):
                if channels:
                    colours[_colour(channels)] = len(names)
            names.append(clean_word(name))
    return Legend.of(names, path, colours)


def _colour_mapping(path: Path) -> Legend | None:
    """The legend in X-AnyLabeling's mapping: a grey value or a colour for each class."""
    if not isinstance(document := read_json(path), dict) or "colors" not in document:
        return None
    with inside(path, "the top level"):
        given = {clean_word(name): value for name, value in get(document, "colors", dict).items()}
        if not all(isinstance(value, list) for value in given.values()):
            names = {int(str(value)): name for name, value in given.items()}
            return Legend.of(by_value({0: "background"} | names, path), path)
        colours = {_colour(channels): i for i, channels in enumerate(given.values(), 1)}
    return Legend.of(["background", *given], path, {0: 0} | colours)
