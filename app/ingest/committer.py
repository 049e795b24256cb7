"""Committing what `annotate` found, in batches, while the next photos are being extracted."""

import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Self

from petrilens.files.presence import is_gone, outdated
from petrilens.ingest.keywords import with_history
from petrilens.kb.store import corrections, edits, files, meta, photos, pruned
from petrilens.kb.store.files import File
from petrilens.kb.store.photos import NewPhoto, Records
from petrilens.kb.store.transactions import Transaction
from petrilens.reason.annotator import Annotator, Precomputed

FILES_A_TRANSACTION = 100
"""With more, Neo4j spends a third of its time collecting garbage."""
SECONDS_A_TRANSACTION = 3.0
"""About the most work that a crash can lose."""


@dataclass
class Batch:
    """Photos with new records, files to give to their photos, and paths that hold none any more."""

    photos: list[NewPhoto] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    emptied: list[str] = field(default_factory=list)
    begun: float = field(default_factory=time.monotonic)

    def records(self) -> dict[str, Records]:
        """The records that each photo will have, if it is new and has one file."""
        of_files = {file.photo: file.records for file in self.files}
        return {
            photo.id: Records(photo.versions, {**photo.properties, **of_files[photo.id]})
            for photo in self.photos
        }


def commit(
    tx: Transaction, batch: Batch, annotator: Annotator, precomputed: Precomputed | None
) -> None:
    """Write a batch. Each photo arrives whole: its records, its files and its annotations."""
    meta.lock(tx)
    photos.put_photos(tx, batch.photos)
    extracted = [photo.id for photo in batch.photos]
    # A server that has just started takes far longer to plan a statement than to run it.
    if corrected := corrections.any_corrections(tx):
        corrections.inherit(tx, extracted)
        edits.note_replacements(tx, batch.files)
    affected = files.take_from_twins(tx, extracted, is_gone)
    affected |= files.link(tx, with_history(tx, batch.files), batch.emptied)
    paths = [file.path for file in batch.files]
    affected |= files.mark(tx, dict(outdated(files.files_beside(tx, paths))))
    changed = files.summarise(tx, affected, annotator.sources.file_properties())
    annotator.annotate(tx, sorted(changed.union(extracted)), precomputed)
    if corrected and (taught := corrections.corrected_concepts(tx, extracted)):
        meta.mark_stale(tx, concepts=taught)  # Their examples have new vectors.
    if extracted:
        pruned.delete(tx, [photo.properties["pixel_id"] for photo in batch.photos])


class Committer:
    """Writes photos and files to the graph in batches.

    One batch fills and is reasoned about while the one before it is written, in order.
    """

    def __init__(self, annotator: Annotator) -> None:
        self._annotator = annotator
        self._batch = Batch()
        self._writer = ThreadPoolExecutor(1, thread_name_prefix="petrilens-commit")
        self._writing: Future[None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        """What is finished is kept, also on Ctrl-C."""
        with self._writer:
            if self._writing is None or not self._writing.exception():
                self._flush()
            if error is None:
                self._wait()

    def add(
        self,
        linked: Sequence[File] = (),
        photo: NewPhoto | None = None,
        emptied: Sequence[str] = (),
    ) -> None:
        batch = self._batch
        batch.files += linked
        batch.photos += [photo] if photo else []
        batch.emptied += emptied
        age = time.monotonic() - batch.begun
        if len(batch.files) >= FILES_A_TRANSACTION or age >= SECONDS_A_TRANSACTION:
            self._flush()

    def _wait(self) -> None:
        if self._writing:
            self._writing.result()

    def _flush(self) -> None:
        records = self._batch.records()
        precomputed = self._annotator.precompute(records) if records else None
        self._wait()
        batch, self._batch = self._batch, Batch()
        if batch.files or batch.emptied:
            self._writing = self._writer.submit(
                self._annotator.transact, lambda tx: commit(tx, batch, self._annotator, precomputed)
            )
