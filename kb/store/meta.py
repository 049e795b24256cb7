"""The library's one Meta node: its format, its write lock, and what must be inferred again."""

import json
import uuid
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from petrilens.cypher import statement
from petrilens.errors import DatabaseError
from petrilens.kb.server.connection import Graph
from petrilens.kb.store.transactions import Transaction, run

FORMAT = 3

_SCHEMA = ("meta", "id", "name", "path", "pixel_id", "annotations", "tag", "taken", "path_text")


def _replace_annotation_indexes(graph: Graph) -> None:
    for name in ("petrilens_concept_truth", "petrilens_photo_concept"):
        graph.write(statement("migrations/drop_index"), name=name)
    create_schema(graph)


def _record_sources(graph: Graph) -> None:
    create_schema(graph)
    graph.autocommit(statement("migrations/record_sources"))


MIGRATIONS: Mapping[int, Callable[[Graph], None]] = {
    1: _replace_annotation_indexes,
    2: _record_sources,
}
"""`MIGRATIONS[n]` turns format n into n + 1. It is run again if it was interrupted."""


class ConflictError(Exception):
    """Another command wrote what this transaction relied on. Read it again and retry."""


class StaleExample(NamedTuple):
    """An example that came or went: its photo's vector in hex, and the cosine that it reaches."""

    concept: str
    vector: str
    reach: float


@dataclass(frozen=True)
class Stale:
    """Where the stored annotations may lag behind a change that is already committed."""

    everything: bool = False
    concepts: frozenset[str] = frozenset()
    photos: frozenset[str] = frozenset()
    examples: frozenset[StaleExample] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.everything or self.concepts or self.photos or self.examples)


@dataclass(frozen=True)
class Meta:
    """The state of a library.

    `revision` changes with the knowledge and the examples; `builtin` is a digest of files.
    """

    format: int
    revision: str
    builtin: str
    exclude: tuple[str, ...]
    stale: Stale
    restoring: str | None


def _meta(properties: Mapping[str, Any]) -> Meta:
    version = properties.get("format", FORMAT)
    refuse_newer(version, "This library")
    return Meta(
        format=version,
        revision=properties.get("revision", ""),
        builtin=properties.get("builtin", ""),
        exclude=tuple(properties.get("exclude", ())),
        stale=Stale(
            properties.get("unsettled", False),
            frozenset(properties.get("unsettled_concepts", ())),
            frozenset(properties.get("unsettled_photos", ())),
            frozenset(
                StaleExample(*json.loads(one)) for one in properties.get("unsettled_examples", ())
            ),
        ),
        restoring=properties.get("restoring"),
    )


def refuse_newer(version: object, what: str) -> None:
    """Raise an error for a format that a later release wrote."""
    if not isinstance(version, int) or version > FORMAT:
        raise DatabaseError(
            f"{what} has format {version}, and this petrilens reads up to format {FORMAT}. "
            "Upgrade petrilens."
        )


def refuse_half_restored(meta: Meta, restore: str | None = None) -> None:
    """Raise an error while a restore other than this one is under way."""
    if meta.restoring != restore:
        raise DatabaseError(
            "This library is being restored, or its restore was interrupted. "
            "Wait for it, or run `petrilens restore FILE` again."
        )


def read_meta(graph: Graph) -> Meta | None:
    """The library's state, or None for a database that holds no library yet."""
    rows = graph.read(statement("meta/read"))
    return _meta(rows[0]["meta"]) if rows else None


def peek(tx: Transaction) -> Meta:
    """The library's state, without taking the lock."""
    return _only(run(tx, "meta/read"))


def lock(tx: Transaction, restore: str | None = None) -> Meta:
    """The library's state, once the write lock is taken. It is held until the transaction ends."""
    meta = lock_unchecked(tx)
    refuse_half_restored(meta, restore)
    return meta


def lock_unchecked(tx: Transaction) -> Meta:
    """The same as `lock`, but also while the library is being restored."""
    return _only(run(tx, "meta/lock"))


def _only(rows: list[Any]) -> Meta:
    if not rows:
        raise DatabaseError("The library was emptied while this command ran. Run it again.")
    return _meta(rows[0]["meta"])


def update(tx: Transaction, **properties: object) -> None:
    """Set properties of Meta; None removes one."""
    run(tx, "meta/update", properties=properties)


def create_schema(graph: Graph) -> None:
    """Create the constraints and indexes that are missing, and wait until they are ready."""
    for name in (*_SCHEMA, "await"):
        graph.write(statement(f"schema/{name}"))


def create(graph: Graph) -> Meta:
    """Give the database a library, unless it has one."""
    create_schema(graph)
    graph.write(statement("meta/create"), format=FORMAT)
    return graph.transact(peek)


def migrate(
    graph: Graph, meta: Meta, finish: Callable[[Transaction], None] = lambda _: None
) -> None:
    """Bring the library from its format to `FORMAT`, a step at a time.

    `finish` commits together with the last step, so no interruption can come between them.
    """
    for version in range(meta.format, FORMAT):
        if version not in MIGRATIONS:
            raise DatabaseError(f"This library has the unknown format {version}. Restore a backup.")
        MIGRATIONS[version](graph)
        if version + 1 < FORMAT:
            graph.write(statement("meta/update"), properties={"format": version + 1})

    def last_step(tx: Transaction) -> None:
        finish(tx)
        update(tx, format=FORMAT)

    graph.transact(last_step)


def mark_stale(
    tx: Transaction,
    *,
    everything: bool = False,
    concepts: Iterable[str] = (),
    photos: Iterable[str] = (),
    examples: Iterable[StaleExample] = (),
) -> None:
    """Record, with the change itself, what must be inferred again, so that no crash loses it."""
    stale = lock(tx).stale
    update(
        tx,
        revision=str(uuid.uuid4()),
        unsettled=stale.everything or everything,
        unsettled_concepts=sorted(stale.concepts.union(concepts)),
        unsettled_photos=sorted(stale.photos.union(photos)),
        unsettled_examples=sorted(map(json.dumps, stale.examples.union(examples))),
    )


def mark_fresh(tx: Transaction, revision: str) -> None:
    """Clear what was stale at `revision`. After a later change it all stays stale."""
    if lock(tx).revision == revision:
        update(
            tx,
            unsettled=None,
            unsettled_concepts=None,
            unsettled_photos=None,
            unsettled_examples=None,
        )


def photos_changed(tx: Transaction) -> None:
    """Tell the caches of photo vectors that photos were added, seen again or removed."""
    update(tx, photos_revision=str(uuid.uuid4()))
