"""A keywords table: one column names the photo and another lists its words."""

import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from petrilens.loader.datasets.classes import classes_and_samples, clean_word
from petrilens.loader.datasets.dataset import Dataset
from petrilens.loader.datasets.photos import PhotoFinder, is_photo
from petrilens.loader.datasets.records import whole
from petrilens.loader.datasets.tables import NO_VALUE, PHOTO_COLUMNS, Row, Table, column, headings
from petrilens.loader.datasets.text import fault, quoted, some

_WORD_COLUMN = re.compile(r"(key_?words?|words?|tags?|labels?|class(es)?|categor(y|ies))(_?\d+)?")
_TICKS = {"1": True, "true": True, "x": True, "0": False, "false": False, "": False}
_BETWEEN_WORDS = re.compile(r"[|;,\t\n]")


def is_header(row: Row) -> bool:
    """Whether the row names a column of photos and one of words."""
    names = headings(row)
    return any(name in PHOTO_COLUMNS for name in names) and any(map(_WORD_COLUMN.fullmatch, names))


def is_first_photo(row: Row) -> bool:
    """Whether a table without a header can begin here. Numbers would be no keywords."""
    words = [cell for cell in row.cells[1:] if cell]
    numbers = any(not any(map(str.isalpha, cell)) for cell in words)
    return row.line == 1 and is_photo(Path(row[0])) and bool(words) and not numbers


def is_tick_header(row: Row) -> bool:
    """Whether the row may head a table with a column of photos and one for each class."""
    return any(name in PHOTO_COLUMNS for name in headings(row))


def read_ticks(table: Table) -> Dataset | None:
    """The dataset in a table whose classes are the columns of 0 and 1, if it has any."""
    rows, photo = list(table.rest), column(table.first, PHOTO_COLUMNS, table.path) or 0
    named = {i: clean_word(name) for i, name in enumerate(table.first.cells) if name and i != photo}
    ticks = [{i: _TICKS.get(whole(row[i]).lower()) for i in named} for row in rows]
    columns = {i: name for i, name in named.items() if all(row[i] is not None for row in ticks)}
    if not rows or 2 * len(columns) <= len(named):
        return None
    finder = PhotoFinder(table.path.parent)
    labelled: dict[Path, set[str]] = {}
    for row, ticked in zip(rows, ticks, strict=True):
        words = labelled.setdefault(finder.require(row[photo], table.path, row.line), set())
        words.update(name for i, name in columns.items() if ticked[i])
    others = [name for i, name in named.items() if i not in columns]
    notes = (f"left out, not only 0 and 1: the columns {some(others)}",) if others else ()
    classes, samples = classes_and_samples(labelled, table.path)
    return Dataset(table.path.parent.name, "keywords", classes, samples, notes=notes)


def read_keywords(table: Table) -> Dataset:
    """The dataset in a keywords table.

    Rows that name the same photo add up, so a table may also hold one word a row.
    """
    finder = PhotoFinder(table.path.parent)
    labelled: dict[Path, set[str]] = {}
    for row, written, cells in _entries(table):
        if (photo := finder.find(written, table.path, row.line)) is None:
            problem = f"there is no photo {quoted(written)} in {finder.root}"
            raise fault(table.path, f"{problem}; correct or delete the row", row.line)
        labelled.setdefault(photo, set()).update(_words(cells, table.path, row.line))
    classes, samples = classes_and_samples(labelled, table.path)
    _refuse_sentences(classes, labelled.values(), table.path)
    return Dataset(table.path.parent.name, "keywords", classes, samples)


def _entries(table: Table) -> Iterable[tuple[Row, str, list[str]]]:
    """Each row with the photo that it names and the cells that hold its words."""
    if not is_header(table.first):
        yield from ((row, row[0], row.cells[1:]) for row in chain([table.first], table.rest))
        return
    names = headings(table.first)
    photo = column(table.first, PHOTO_COLUMNS, table.path) or 0
    words = [i for i, name in enumerate(names) if _WORD_COLUMN.fullmatch(name)]
    if len(kinds := {names[i].rstrip("_0123456789") for i in words}) > 1:
        problem = f"the words could be under {' or '.join(sorted(kinds))}; rename all but one"
        raise fault(table.path, problem, table.first.line)
    width = max(i for i, name in enumerate(names) if name) + 1
    for row in table.rest:
        # Words typed with the table's own separator spill into the cells after the last column.
        if any(spilt := row.cells[width:]) and words[-1] != width - 1:
            problem = "has more cells than the header; put the keywords in double quotes"
            raise fault(table.path, problem, row.line)
        yield row, row[photo], [*(row[i] for i in words), *spilt]


def _words(cells: list[str], path: Path, line: int) -> set[str]:
    parts = (part for cell in cells for part in _BETWEEN_WORDS.split(cell))
    words = {clean_word(part).strip("[]\"'“”‘’ ") for part in parts} - NO_VALUE
    if stray := [word for word in words if "." in word and is_photo(Path(word))]:
        problem = f"the keyword {quoted(min(stray))} is a photo's name; check the row's quotes"
        raise fault(path, problem, line)
    return words


def _refuse_sentences(classes: tuple[str, ...], photos: Iterable[set[str]], path: Path) -> None:
    """Refuse a table whose keywords seem to be parted only by spaces.

    Spaces cannot part keywords, since `polar bear` is one.
    """
    long = [word for word in classes if word.count(" ") >= 2]
    if 2 * len(long) > len(classes) and all(len(words) <= 1 for words in photos):
        raise fault(path, f"{quoted(long[0])} would be one keyword; put | between keywords")
