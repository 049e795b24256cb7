"""Telling a store whose transaction logs are of two different moments.

A saved library that is copied over a newer one replaces the files that both have, and leaves the
newer logs. Neo4j would replay those onto the older records, with no complaint. So beside the store
a note for each log says how long the one before it had grown.
"""

from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from petrilens.kb.server.home import DATABASE, Home


class LogNotes:
    """Keeps the notes up to date while a server runs."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._sizes: dict[int, int] = {}
        self._noted: dict[int, int] = {}

    def update(self) -> None:
        with suppress(OSError):
            present = _log_sizes(self._home)
            self._sizes |= present  # A log may be pruned soon after the next one begins.
            for number in present:
                if (size := self._sizes.get(number - 1)) and size != self._noted.get(number):
                    _note(self._home, number).parent.mkdir(exist_ok=True)
                    _note(self._home, number).write_text(str(size))
                    self._noted[number] = size
            for note in _note(self._home, 0).parent.glob("*"):
                if note.name not in map(str, present):
                    note.unlink()


def are_mixed(home: Home) -> bool:
    """Whether a log is missing between two others, or is shorter than the next one remembers."""
    sizes = _log_sizes(home)
    return any(
        later != earlier + 1 or sizes[earlier] < _noted_size(home, later)
        for earlier, later in pairwise(sorted(sizes))
    )


def _log_sizes(home: Home) -> dict[int, int]:
    sizes = {}
    for log in (home.data / "transactions" / DATABASE).glob("neostore.transaction.db.*"):
        with suppress(OSError, ValueError):
            sizes[int(log.suffix[1:])] = log.stat().st_size
    return sizes


def _note(home: Home, number: int) -> Path:
    return home.data / "log-notes" / str(number)


def _noted_size(home: Home, number: int) -> int:
    try:
        return int(_note(home, number).read_bytes())
    except OSError, ValueError:
        return 0
