"""Where the photos lie. A File node is one path, with what tells whether it has changed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from petrilens.cypher import statement
from petrilens.kb.server.connection import Graph
from petrilens.kb.store import versions
from petrilens.kb.store.transactions import Transaction, column, run, run_rows
from petrilens.kb.store.versions import Versions

_STAT = ("path", "size", "mtime_ns", "sidecar_mtime_ns")


@dataclass(frozen=True, slots=True)
class File:
    """A file that holds a photo, and the `records` of the file itself: lists of text, by name."""

    path: str
    photo: str
    size: int
    mtime_ns: int
    sidecar_mtime_ns: int
    records: Mapping[str, Sequence[str]]
    versions: Versions


@dataclass(frozen=True, slots=True)
class KnownFile:
    """A file as it was last read, and the versions of its records and its photo's."""

    path: str
    size: int
    mtime_ns: int
    sidecar_mtime_ns: int
    missing: bool
    photo: str
    versions: Versions


def known_files(graph: Graph, paths: Sequence[str]) -> dict[str, KnownFile]:
    rows = graph.read(statement("files/read"), paths=paths)[0]["files"]
    return {
        path: KnownFile(
            path, size, mtime, sidecar_mtime, missing, photo, versions.unpacked(sources)
        )
        for path, size, mtime, sidecar_mtime, missing, photo, sources in rows
    }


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
    winners = run_rows(tx, "files/link", [_row(file) for file in files])
    return {*losers, *(row["id"] for row in winners)}


def _row(file: File) -> dict[str, object]:
    properties = {name: getattr(file, name) for name in _STAT}
    properties |= {**file.records, "sources": versions.packed(file.versions), "missing": False}
    return {"photo": file.photo, "properties": properties}


def mark(tx: Transaction, missing: Mapping[str, bool]) -> set[str]:
    rows = [{"path": path, "missing": gone} for path, gone in missing.items()]
    return {row["id"] for row in run_rows(tx, "files/mark", rows)}


def summarise(tx: Transaction, ids: Iterable[str], names: Sequence[str]) -> set[str]:
    """Bring photos' `paths`, `missing` and the lists `names` in line with their files.

    A missing file is dropped if its photo lies elsewhere too: that is what a move looks like.
    Returns the photos whose lists changed.
    """
    rows, moved, changed = [], [], set()
    for photo, last_path, old, files in run(tx, "files/of_photos", ids=sorted(ids), names=names):
        present = [file for file in files if not file["missing"]]
        moved += [file["path"] for file in files if present and file["missing"]]
        kept = present or files
        lists = [sorted({t for file in kept for t in file.get(name, ())}) or None for name in names]
        if lists != old:
            changed.add(photo)
        rows.append(
            {
                "id": photo,
                "paths": sorted(file["path"] for file in kept),
                "missing": not present,
                "lists": dict(zip(names, lists, strict=True)),
                "last_path": None if kept else last_path,
            }
        )
    if moved:
        run(tx, "files/unlink", paths=moved)
    run_rows(tx, "files/summarise", rows)
    return changed
