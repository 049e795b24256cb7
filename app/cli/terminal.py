"""One command's output: results on stdout; progress and warnings on stderr."""

import io
import sys
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

from petrilens.cli.progress import ProgressDisplay

if TYPE_CHECKING:
    from petrilens.library import Library

IF_MOVED = "After a move, run `petrilens annotate` on the new folder."

_BIDI = (*range(0x202A, 0x202F), *range(0x2066, 0x206A))
_NOT_UTF8 = range(0xDC80, 0xDD00)
_CONTROLS = MappingProxyType(
    {
        code: ascii(chr(code))[1:-1]
        for code in (*range(32), *range(127, 160), 0x2028, 0x2029, *_BIDI, *_NOT_UTF8)
    }
)


def printable(text: str) -> str:
    """The text with control characters spelt out, so that a name cannot command the terminal."""
    return text.translate(_CONTROLS)


def count(number: int, noun: str) -> str:
    """A number with its noun, such as "1 photo" or "1,200 photos"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class Terminal:
    """A command's library and output. With `json`, only `emit` prints results."""

    def __init__(self, folder: Path | None, json: bool) -> None:
        self.folder = folder
        self.json = json
        self.progress = ProgressDisplay()
        self._opened: list[Library] = []
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")

    @cached_property
    def library(self) -> Library:
        return self.open(self.folder)

    def open(self, folder: Path | None, *, managed: bool = False) -> Library:
        from petrilens.library import Library

        library = Library(folder, progress=self.progress, warn=self.warn, managed=managed)
        self._opened.append(library)
        return library

    def close(self) -> None:
        self.progress.clear()
        for library in self._opened:
            library.close()

    def say(self, *lines: str) -> None:
        """Print lines for a person. With `json`, nothing is printed."""
        if not self.json:
            self.write("".join(f"{printable(line)}\n" for line in lines))

    def emit(self, result: object, *lines: str) -> None:
        """Print one result: as JSON, or as these lines."""
        if self.json:
            import json

            from petrilens.json_values import plain

            self.write(json.dumps(plain(result)) + "\n")
        self.say(*lines)

    def table(self, rows: Iterable[tuple[str, ...]], indent: str = "") -> None:
        """Print rows for a person, with their columns aligned."""
        cells = [tuple(map(printable, row)) for row in rows]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        self.say(
            *(
                indent + "  ".join(map(str.ljust, row, widths, strict=True)).rstrip()
                for row in cells
            )
        )

    def write(self, text: str) -> None:
        self.progress.clear()
        sys.stdout.write(text)

    def write_utf8(self, text: str) -> None:
        """Print a file's content, which is UTF-8 whatever the locale."""
        self.progress.clear()
        sys.stdout.buffer.write(text.encode())

    def warn(self, message: str) -> None:
        """Print a line on stderr."""
        self.progress.clear()
        sys.stdout.flush()
        print(printable(message), file=sys.stderr)
