"""Sorting the files of a scan by what they need, as cheaply as can be: a stat, then a hash."""

import pickle
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import batched
from pathlib import Path
from typing import IO, Self

from petrilens.files.identity import path_to_text, photo_id, pixel_id
from petrilens.files.roots import Roots
from petrilens.files.scanner import Found
from petrilens.kb.server.connection import Graph
from petrilens.kb.store.files import File, KnownFile, known_files, set_roots
from petrilens.kb.store.forgotten import Forgotten
from petrilens.kb.store.versions import Versions
from petrilens.progress import Progress
from petrilens.results import Annotated, Skipped
from petrilens.sources.contract import PhotoFile
from petrilens.sources.extraction import file_records
from petrilens.sources.registry import Sources
from petrilens.vision.sight import Setting

_FILES_A_QUERY = 2000


@dataclass
class Tally:
    """The counts of an `annotate` that is under way."""

    added: int = 0
    unchanged: int = 0
    moved: int = 0
    forgotten: int = 0
    missing: int = 0
    skipped: list[Skipped] = field(default_factory=list)

    @property
    def files(self) -> int:
        return self.added + self.unchanged + self.forgotten + len(self.skipped)

    def result(self) -> Annotated:
        skipped = tuple(sorted(self.skipped, key=lambda one: one.path))
        return Annotated(
            self.added, self.unchanged, skipped, self.moved, self.forgotten, self.missing
        )


@dataclass(frozen=True)
class Plan:
    """The sources that one `annotate` runs, and those of the other setting, which it displaces."""

    setting: Setting
    for_photos: Sources
    for_files: Sources
    displaced: Sources
    again: bool
    quick: bool

    @classmethod
    def of(
        cls, sources: Sources, setting: Setting, *, again: bool = False, quick: bool = False
    ) -> Self:
        chosen = sources.in_setting(setting)
        displaced = Sources(tuple(source for source in sources if source not in chosen))
        return cls(
            setting, chosen.in_scope("photo"), chosen.in_scope("file"), displaced, again, quick
        )

    @property
    def usual(self) -> Sources:
        """The sources that a new photo gets."""
        return Sources(tuple(one for one in self.for_photos if one.quick or not self.quick))

    def needed(self, versions: Versions, *, turned: bool = False) -> Sources:
        """The sources to run on a photo that has records of these versions.

        Once it is `turned`, none of them fits it, so even a quick run replaces them all.
        """
        if turned:
            return self.usual.plus(one for one in self.for_photos if one.id in versions)
        return self.usual if self.again else self.usual.outdated(versions)


@dataclass(frozen=True)
class Changed:
    """A file that is new, or differs from what the library knows of its path."""

    found: Found
    known: KnownFile | None
    root: int


@dataclass(frozen=True)
class Identified:
    """A file with its hashes and its own records."""

    file: File
    pixel_id: str
    path: Path
    known: KnownFile | None


def identify(sources: Sources, changed: Changed) -> Identified:
    """The file with its hashes, and with the records of the `sources` of its scope."""
    found = changed.found
    file = File(
        path_to_text(found.path),
        photo_id(found.path),
        found.size,
        found.mtime_ns,
        found.sidecar_mtime_ns,
        file_records(sources, PhotoFile(found.path, bool(found.sidecar_mtime_ns))),
        sources.versions(),
        found.inode,
        changed.root,
    )
    return Identified(file, pixel_id(found.path), found.path, changed.known)


@dataclass(frozen=True)
class ForgottenFilter:
    """Keeps out what was forgotten, unless the user names it, or something inside it, again."""

    forgotten: Forgotten
    roots: frozenset[Path]

    def bars(self, path: Path, *ids: str) -> bool:
        if not self.forgotten or path in self.roots:
            return False
        lineage = [path, *path.parents]
        texts = list(map(path_to_text, lineage))
        depth = next((at for at, folder in enumerate(lineage) if folder in self.roots), len(texts))
        return self.forgotten.bars([*texts, *ids], unless_named=texts[depth:])


class Backlog:
    """The files that need work, kept in a file: their number is known, and memory stays flat."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool = spool
        self.size = 0

    def add(self, changed: Changed) -> None:
        pickle.dump(changed, self._spool)
        self.size += 1

    def __iter__(self) -> Iterator[Changed]:
        self._spool.seek(0)
        return (pickle.load(self._spool) for _ in range(self.size))


def changed_files(
    graph: Graph,
    scanned: Iterable[Found | Skipped],
    plan: Plan,
    forgotten: ForgottenFilter,
    tally: Tally,
    progress: Progress,
) -> Iterator[Changed]:
    """The files whose size, time, sidecar or records are out of date. The rest are counted."""
    seen, roots = 0, Roots(forgotten.roots)
    for batch in batched(scanned, _FILES_A_QUERY):
        tally.skipped += [entry for entry in batch if isinstance(entry, Skipped)]
        new_roots = {}
        for found, known in _with_known(graph, [one for one in batch if isinstance(one, Found)]):
            root = roots.of(found.path, known.root if known else None)
            if known and _is_unchanged(found, known, plan):
                tally.unchanged += 1
                if root != known.root:
                    new_roots[known.path] = root
            elif not known and forgotten.bars(found.path):
                tally.forgotten += 1
            else:
                yield Changed(found, known, root)
        if new_roots:
            names = plan.for_files.file_properties()
            graph.transact(partial(set_roots, roots=new_roots, names=names))
        seen += len(batch)
        progress("Finding photos", seen, None)
    progress("Finding photos", seen, seen)


def _with_known(graph: Graph, found: Sequence[Found]) -> list[tuple[Found, KnownFile | None]]:
    paths = [path_to_text(one.path) for one in found]
    known = known_files(graph, paths)
    return [(one, known.get(path)) for one, path in zip(found, paths, strict=True)]


def _is_unchanged(found: Found, known: KnownFile, plan: Plan) -> bool:
    now = (found.size, found.mtime_ns, found.sidecar_mtime_ns)
    then = (known.size, known.mtime_ns, known.sidecar_mtime_ns)
    return now == then and not (
        plan.needed(known.versions) or plan.for_files.outdated(known.versions)
    )
