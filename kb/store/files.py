"""Where the photos lie. A File node is one path, with what tells whether it has changed."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from petrilens.cypher import statement
from petrilens.kb.descriptions import Description
from petrilens.kb.server.connection import Graph
from petrilens.kb.store import meta, tags, versions
from petrilens.kb.store.transactions import Transaction, column, run, run_rows
from petrilens.kb.store.versions import Versions
from petrilens.kb.tags import tags_of

_STAT = ("path", "size", "mtime_ns", "sidecar_mtime_ns", "inode", "root")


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
    inode: int | None = None
    root: int | None = None
    """The length of the path of the folder whose absence means that the file is offline."""


@dataclass(frozen=True, slots=True)
class KnownFile:
    """A file as it was last read, and the versions of its records and its photo's."""

    path: str
    size: int
    mtime_ns: int
    sidecar_mtime_ns: int
    missing: bool
    root: int | None
    photo: str
    versions: Versions


def known_files(graph: Graph, paths: Sequence[str]) -> dict[str, KnownFile]:
    """Those of the paths that the library knows, each with its file."""
    rows = graph.read(statement("files/read"), paths=paths)[0]["files"]
    return {
        path: KnownFile(
            path, size, mtime, sidecar_mtime, missing, root, photo, versions.unpacked(sources)
        )
        for path, size, mtime, sidecar_mtime, missing, root, photo, sources in rows
    }


def files_under(graph: Graph, prefixes: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """Each path that starts with one of `prefixes`, and whether it is marked missing."""
    records = graph.stream(statement("files/under"), prefixes=prefixes)
    return ((path, missing) for path, missing in records)


def files_beside(tx: Transaction, paths: Sequence[str]) -> list[tuple[str, bool]]:
    """The other files of the same photos, and whether each is marked missing."""
    return [(path, missing) for path, missing in run(tx, "files/beside", paths=paths)]


def roots_of(tx: Transaction, ids: Iterable[str]) -> dict[str, dict[str, int | None]]:
    """For each photo, the `root` of each of its files, by its path."""
    rows = run(tx, "files/of_photos", ids=sorted(ids), names=[])
    return {row["id"]: {file["path"]: file.get("root") for file in row["files"]} for row in rows}


def set_roots(tx: Transaction, roots: Mapping[str, int], names: Sequence[str]) -> None:
    """Change the `root` of the files at these paths, and so which folders' names find them."""
    meta.lock(tx)
    rows = [{"path": path, "root": root} for path, root in roots.items()]
    summarise_for_later(tx, [row["id"] for row in run_rows(tx, "files/set_roots", rows)], names)


def missing_copies(graph: Graph) -> list[tuple[str, int | None, bool]]:
    """The missing files of photos that have another: path, root, and whether it was renamed."""
    return [(row[0], row[1], row[2]) for row in graph.stream(statement("files/missing_copies"))]


def take_from_twins(
    tx: Transaction, ids: Sequence[str], is_gone: Callable[[str], bool]
) -> set[str]:
    """Give new photos the files of those with the same image data whose files are all gone.

    That is how a photo looks that was moved and given new metadata. Returns those that lost files.
    """
    twins = run(tx, "files/of_twins", ids=ids) if ids else []
    heirs = {twin: photo for photo, twin, paths in twins if all(map(is_gone, paths))}
    run_rows(tx, "files/hand_over", [{"twin": twin, "photo": heirs[twin]} for twin in heirs])
    return set(heirs)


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
    """Set whether each path is missing, and return the ids of their photos."""
    rows = [{"path": path, "missing": gone} for path, gone in missing.items()]
    return {row["id"] for row in run_rows(tx, "files/mark", rows)}


def summarise(tx: Transaction, ids: Iterable[str], names: Sequence[str]) -> set[str]:
    """Bring photos' `paths`, `missing`, date, tags and the lists `names` in line with their files.

    Returns the photos to reason about again. Missing files count only where no other is left.
    """
    rows, retagged, changed, redescribed = [], [], set(), set()
    found = run(tx, "files/of_photos", ids=sorted(ids), names=names)
    for photo, last_path, old_paths, old_lists, old_tags, files in found:
        present = [file for file in files if not file["missing"]]
        kept = present or files
        paths = sorted(file["path"] for file in kept)
        lists = {name: _union(kept, name) or None for name in names}
        own = tags_of(_union(kept, "keyword_paths"), _union(kept, "metadata"), map(_folders, kept))
        differing = {name for name, old in zip(names, old_lists, strict=True) if old != lists[name]}
        if differing - {"metadata"}:
            changed.add(photo)
        elif differing or paths != old_paths or own.keys() != set(old_tags):
            redescribed.add(photo)
        retagged.append(tags.Retagged(photo, old_tags, own))
        rows.append(
            {
                "id": photo,
                "paths": paths,
                "missing": not present,
                "lists": lists | _described(kept),
                "last_path": None if kept else last_path,
            }
        )
    run_rows(tx, "files/summarise", rows)
    tags.retag(tx, retagged)
    return changed | redescribed if redescribed and run(tx, "knowledge/any_filter") else changed


def summarise_for_later(tx: Transaction, ids: Iterable[str], names: Sequence[str]) -> None:
    """`summarise`, and mark as stale the photos that are to be reasoned about again."""
    if changed := summarise(tx, ids, names):
        meta.mark_stale(tx, photos=changed)


def _union(files: Iterable[Mapping[str, Any]], name: str) -> list[str]:
    return sorted({text for file in files for text in file.get(name, ())})


def _folders(file: Mapping[str, Any]) -> str:
    """The path of a file's folder, from its root's name on."""
    folder = file["path"].rpartition(os.sep)[0]
    return str(folder[folder.rfind(os.sep, 0, file.get("root") or len(folder)) + 1 :])


def _described(files: Sequence[Mapping[str, Any]]) -> dict[str, object]:
    """A photo's properties that come from its files' metadata. They stay until that is read."""
    if not any("metadata" in file for file in files):
        return {}
    found = Description.of(_union(files, "metadata"))
    return {
        "taken": found.taken and found.taken.isoformat(timespec="seconds"),
        "dated_by": found.dated_by,
        "position": found.position and list(found.position),
    }
