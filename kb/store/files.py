"""Where the photos lie. A File node is one path, with what tells whether it has changed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass

from petrilens.cypher import statement
from petrilens.kb.server.connection import Graph
from petrilens.kb.store.transactions import Transaction, column, run, run_rows


@dataclass(frozen=True, slots=True)
class File:
    """A file that holds a photo, and the keywords that the user gave it in other programs."""

    path: str
    photo: str
    size: int
    mtime_ns: int
    sidecar_mtime_ns: int
    keywords: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class KnownFile:
    """A file as it was last read, and how its photo was seen."""

    path: str
    size: int
    mtime_ns: int
    sidecar_mtime_ns: int
    missing: bool
    photo: str
    setting: str
    model: str


def known_files(graph: Graph, paths: Sequence[str]) -> dict[str, KnownFile]:
    rows = graph.read(statement("files/read"), paths=paths)[0]["files"]
    return {row[0]: KnownFile(*row) for row in rows}


def files_under(graph: Graph, prefixes: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """Each path that starts with one of `prefixes`, and whether it is marked missing."""
    records = graph.stream(statement("files/under"), prefixes=prefixes)
    return ((path, missing) for path, missing in records)


def files_beside(tx: Transaction, paths: Sequence[str]) -> list[tuple[str, bool]]:
    """The other files of the same photos, and whether each is marked missing."""
    return [(path, missing) for path, missing in run(tx, "files/beside", paths=paths)]


def link(tx: Transaction, files: Sequence[File], emptied: Sequence[str] = ()) -> set[str]:
    """Give each path to its photo, taking it from any other. `emptied` paths hold no photo now.

    This and `mark` return the photos that they affect, for `summarise`.
    """
    losers = column(tx, "files/unlink", paths=[*emptied, *(file.path for file in files)])
    winners = run_rows(tx, "files/link", [asdict(file) for file in files])
    return {*losers, *(row["id"] for row in winners)}


def mark(tx: Transaction, missing: Mapping[str, bool]) -> set[str]:
    rows = [{"path": path, "missing": gone} for path, gone in missing.items()]
    return {row["id"] for row in run_rows(tx, "files/mark", rows)}


def summarise(tx: Transaction, ids: Iterable[str]) -> set[str]:
    """Bring photos' `paths`, `missing` and `keywords` in line with their files.

    A missing file is dropped if its photo lies elsewhere too: that is what a move looks like.
    Returns the photos whose keywords changed.
    """
    rows, moved, reworded = [], [], set()
    for photo, old_keywords, last_path, files in run(tx, "files/of_photos", ids=sorted(ids)):
        present = [file for file in files if not file["missing"]]
        moved += [file["path"] for file in files if present and file["missing"]]
        kept = present or files
        keywords = sorted({keyword for file in kept for keyword in file["keywords"]})
        if keywords != (old_keywords or []):
            reworded.add(photo)
        rows.append(
            {
                "id": photo,
                "paths": sorted(file["path"] for file in kept),
                "missing": not present,
                "keywords": keywords or None,
                "last_path": None if kept else last_path,
            }
        )
    if moved:
        run(tx, "files/unlink", paths=moved)
    run_rows(tx, "files/summarise", rows)
    return reworded
