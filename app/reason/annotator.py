"""Writing the net's conclusions onto stored photos, while other commands may change either."""

import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from petrilens.kb.store import annotations, meta, photos
from petrilens.kb.store.annotations import Conclusion
from petrilens.kb.store.meta import ConflictError
from petrilens.kb.store.photos import Records, StoredPhoto
from petrilens.kb.store.transactions import Transaction
from petrilens.reason.facts import read_facts
from petrilens.reason.reasoning import Reasoning, current_reasoning
from petrilens.workspace import Workspace


@dataclass(frozen=True)
class Precomputed:
    """What `reasoning` concludes from the `records` of photos with no corrections, by their ids."""

    reasoning: Reasoning
    records: Mapping[str, Records]
    conclusions: Mapping[str, Conclusion]

    def applies_to(self, photo: StoredPhoto) -> bool:
        """Whether the photo was stored with just these records."""
        expected = self.records.get(photo.id)
        if expected is None or photo.corrections or expected.versions != photo.records.versions:
            return False
        return all(
            (expected.properties.get(name) or None) == (photo.records.properties.get(name) or None)
            for source in self.reasoning.sources
            for name in source.properties
        )


class Annotator:
    """Keeps annotations in line with the knowledge.

    Reading and reasoning take no lock. A write checks that the knowledge and the photos are still
    those that it reasoned from; if not, the whole transaction is done again.
    """

    def __init__(self, workspace: Workspace, *, appearance: bool = False) -> None:
        self._workspace = workspace
        self.sources = workspace.sources
        self._appearance = appearance
        self._reasoning: Reasoning | None = None
        self._building = threading.Lock()

    def reasoning(self) -> Reasoning:
        """The reasoning in use, which is built at the first call."""
        return self._reasoning or self._rebuild(None)

    def transact[T](self, work: Callable[[Transaction], T]) -> T:
        """The result of a transaction that may call `annotate`."""
        while True:
            used = self._reasoning
            try:
                return self._workspace.graph.transact(work)
            except ConflictError:
                self._rebuild(used)

    def precompute(self, records: Mapping[str, Records]) -> Precomputed:
        """Conclusions for photos that are not yet stored, to spare reasoning under the lock."""
        reasoning = self.reasoning()
        if reasoning.reasoner.facts:  # The graph is asked about those, once it has the photos.
            return Precomputed(reasoning, {}, {})
        found = reasoning.conclude(list(records.values()))
        return Precomputed(reasoning, records, dict(zip(records, found, strict=True)))

    def annotate(
        self,
        tx: Transaction,
        ids: Sequence[str],
        precomputed: Precomputed | None = None,
        tolerance: float = annotations.TOLERANCE,
    ) -> int:
        """Reason about the photos again, and return how many of them changed."""
        stored = photos.read_photos(tx, ids) if ids else []
        if not stored:
            return 0
        reasoning = self._reasoning
        embedded = any("vector" in photo.records.properties for photo in stored)
        if not reasoning or (embedded and not reasoning.appearance):
            raise ConflictError  # Building may download a model, which must not hold the lock.
        new = self._conclusions(tx, reasoning, stored, precomputed)
        compared = (annotations.rewrite(photo, new[photo.id], tolerance) for photo in stored)
        rewrites = list(filter(None, compared))
        if (meta.lock(tx) if rewrites else meta.peek(tx)).revision != reasoning.revision:
            raise ConflictError
        annotations.write(tx, rewrites)
        return len(rewrites)

    def affected(self, tx: Transaction, ids: Sequence[str], concepts: Collection[str]) -> list[str]:
        """Those of the photos whose records can put a token on any of the concepts."""
        reasoning = self.reasoning()
        known = set(concepts).intersection(reasoning.knowledge.concepts)
        return sorted(reasoning.affected(photos.read_records(tx, ids), known)) if known else []

    def _rebuild(self, outdated: Reasoning | None) -> Reasoning:
        with self._building:
            if self._reasoning is None or self._reasoning is outdated:
                self._reasoning = current_reasoning(self._workspace, appearance=self._appearance)
            return self._reasoning

    def _conclusions(
        self,
        tx: Transaction,
        reasoning: Reasoning,
        stored: Sequence[StoredPhoto],
        precomputed: Precomputed | None,
    ) -> dict[str, Conclusion]:
        known = {}
        if precomputed and precomputed.reasoning is reasoning:
            ready = filter(precomputed.applies_to, stored)
            known = {photo.id: precomputed.conclusions[photo.id] for photo in ready}
        rest = [photo for photo in stored if photo.id not in known]
        records, reasoner, facts = {p.id: p.records for p in rest}, reasoning.reasoner, None
        if reasoner.facts and rest:
            names = reasoner.recognisers.lexicon
            facts = read_facts(self._workspace, tx, reasoner.facts, names, records)
        found = reasoning.conclude(list(records.values()), [p.corrections for p in rest], facts)
        return known | dict(zip(records, found, strict=True))
