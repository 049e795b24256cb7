"""Tables as spreadsheets save them: any usual separator, titles above, empty rows between."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from petrilens.errors import DatasetError
from petrilens.loader.datasets.classes import clean_word
from petrilens.loader.datasets.text import fault, read_text

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt")
MAX_TITLE_ROWS = 50

PHOTO_COLUMNS = (
    "file", "filename", "file_name", "path", "filepath", "file_path", "image_path", "sourcefile",
    "image", "photo", "picture", "img", "image_name", "image_file", "image_id", "photo_id",
)  # fmt: skip

NO_VALUE = frozenset({"n/a", "#n/a", "na", "nan", "null", "none", "-", "?"})

_SEPARATORS = ",;\t|"


@dataclass(frozen=True)
class Row:
    """A row's cells, and the line where it starts. A cell past its end is empty."""

    line: int
    cells: list[str]

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    """A table from its `first` row on, which is its header where it has one."""

    path: Path
    first: Row
    rest: Iterator[Row]


def headings(row: Row) -> list[str]:
    """Column names without their case and punctuation: `L mean` is `l_mean`."""
    return [re.sub(r"[\W_]+", "_", clean_word(cell)).strip("_") for cell in row.cells]


def column(header: Row, names: tuple[str, ...], path: Path) -> int | None:
    """The column with the first of `names` that the header has."""
    found = headings(header)
    name = next((name for name in names if name in found), None)
    if name is not None and found.count(name) > 1:
        raise fault(path, f"two columns are named {name}; rename one", header.line)
    return None if name is None else found.index(name)


def find_table(path: Path, begins: Callable[[Row], bool]) -> Table | None:
    """The table whose first row `begins` knows. That row also settles the separator."""
    text = read_text(path)
    for separator in _SEPARATORS:
        rows = _rows(path, text, separator)
        with suppress(DatasetError):  # Quotes look wrong under the wrong separator.
            for row in islice(rows, MAX_TITLE_ROWS):
                if begins(row):
                    return Table(path, row, _without_repeats(row, rows))
    return None


def _without_repeats(header: Row, rows: Iterator[Row]) -> Iterator[Row]:
    """The rows that do not repeat the header, as tables joined end to end do."""
    return (row for row in rows if row.cells != header.cells)


def _rows(path: Path, text: str, separator: str) -> Iterator[Row]:
    """Yield the rows that are not empty, with their cells stripped."""
    ended = False

    def lines() -> Iterator[str]:
        nonlocal ended
        yield from io.StringIO(text)
        ended = True

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if ended:
                raise fault(path, "a quote opens here and never closes; close it", line)
            if any(stripped := [cell.strip() for cell in cells]):
                yield Row(line, stripped)
            line = reader.line_num + 1
    except csv.Error as error:
        raise fault(path, f"is not a table row ({error}); check its quotes", line) from None
