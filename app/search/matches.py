"""What a search returns: one match a picture, however many files hold it."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, overload

from petrilens.cypher import statement
from petrilens.files.identity import text_to_path
from petrilens.kb.server.connection import Graph, Row
from petrilens.vision.io.formats import RAW_SUFFIXES, suffixes

DEVELOPED = suffixes("jpg jpeg heic heif hif")
"""What a camera writes beside a RAW."""
_BATCH = 5000


@dataclass(frozen=True)
class Match:
    """One picture found. `path` exists if any of `paths` does. `taken` is an ISO date and time.

    In a video, the scene that matches best starts `at` so many seconds.
    """

    id: str
    path: Path
    paths: tuple[Path, ...]
    truth: float
    taken: str | None = None
    at: float | None = None


@dataclass(frozen=True)
class Results(Sequence[Match]):
    """The matches in order, notes on how the query was read, and the Cypher that found them.

    `reading` is the query as it was read, in the query language, and `parts` are those of it that
    must all hold.
    """

    matches: tuple[Match, ...]
    notes: tuple[str, ...] = ()
    cypher: str = field(default="", repr=False)
    parameters: Mapping[str, Any] = field(default_factory=dict, repr=False)
    reading: str = ""
    parts: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.matches)

    @overload
    def __getitem__(self, index: int) -> Match: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Match]: ...
    def __getitem__(self, index: int | slice) -> Match | Sequence[Match]:
        return self.matches[index]


def matches_of(
    graph: Graph, rows: Sequence[Row], preferred: Callable[[str], bool]
) -> Iterator[Match]:
    """Yield a match for each picture among the rows, in their order.

    A RAW and the JPEG beside it are one match, which the earlier row stands for. Of a photo's
    copies, a `preferred` path is shown before the others.
    """
    merged: set[str] = set()
    for start in range(0, len(rows), _BATCH):
        batch = [row for row in rows[start : start + _BATCH] if row["paths"]]
        partners = _partners(graph, [path for row in batch for path in row["paths"]])
        for row in batch:
            if not merged.isdisjoint(row["paths"]):
                continue
            own = sorted(row["paths"], key=lambda path: not preferred(path))
            others = [partner for path in own for partner in partners.get(path, ())]
            merged.update(others)
            paths = tuple(map(text_to_path, dict.fromkeys(own + others)))
            yield Match(row["id"], _present(paths), paths, row["truth"], row["taken"])


def _present(paths: Sequence[Path]) -> Path:
    """The first of the paths that exists, or else the first.

    A lone path is not looked up, which spares waking a network drive for each match.
    """
    return next(filter(os.path.exists, paths), paths[0]) if len(paths) > 1 else paths[0]


def _partners(graph: Graph, paths: Sequence[str]) -> dict[str, list[str]]:
    """For each file that is a RAW or lies beside one, all the files of that exposure."""
    stems = set(map(stem_of, paths))
    rows = graph.read(statement("search/namesakes"), stems=list(stems))
    return partners_among((row["stem"], row["paths"]) for row in rows)


def stem_of(path: str) -> str:
    """The path up to and with its last dot."""
    return f"{path.rpartition('.')[0]}."


def partners_among(namesakes: Iterable[tuple[str, Sequence[str]]]) -> dict[str, list[str]]:
    """The files of each exposure by any of them, given stems and the paths that start with each."""
    partners: dict[str, list[str]] = {}
    for stem, paths in namesakes:
        endings = {path: path[len(stem) - 1 :].lower() for path in sorted(paths)}
        raws = [path for path, ending in endings.items() if ending in RAW_SUFFIXES]
        developed = [path for path, ending in endings.items() if ending in DEVELOPED]
        if raws and developed:
            partners |= dict.fromkeys(raws + developed, developed + raws)
    return partners
