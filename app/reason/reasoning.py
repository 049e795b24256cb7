"""The reasoner for what the graph knows now, and applying it to stored photos."""

import threading
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from petrilens.files.lookup import annotatable
from petrilens.inference.findings import Corrections, Examples
from petrilens.inference.reasoner import Reasoner
from petrilens.kb.knowledge import Concept, Knowledge
from petrilens.kb.names import Lexicon
from petrilens.kb.revisions import in_range
from petrilens.kb.store import annotations, meta, photos
from petrilens.kb.store.corrections import example_vectors
from petrilens.kb.store.knowledge import pull
from petrilens.kb.store.meta import ConflictError
from petrilens.kb.store.photos import NewPhoto, PackedFeatures, StoredAnnotation, StoredPhoto
from petrilens.kb.store.transactions import Transaction
from petrilens.progress import Progress
from petrilens.reason.packing import stored_annotations, stored_regions, unpack_features
from petrilens.sources.extraction import build_reasoner
from petrilens.vision.sight import DIMENSIONS
from petrilens.vision.siglip.checkpoint import MODEL
from petrilens.workspace import Workspace

type ExampleVectors = Mapping[tuple[str, str, bool], tuple[bytes, ...]]
type Conclusion = tuple[list[StoredAnnotation], annotations.RegionClasses]


@dataclass(frozen=True)
class Reasoning:
    """A reasoner, and what it was built from. Without `appearance` it needed no model."""

    revision: str
    knowledge: Knowledge
    examples: ExampleVectors
    appearance: bool
    lexicon: Lexicon
    reasoner: Reasoner

    def reasoner_with(self, concepts: Sequence[Concept], progress: Progress) -> Reasoner:
        """The reasoner as it would be if the graph also had these concepts."""
        if not concepts:
            return self.reasoner
        return _reasoner(self.knowledge.plus(concepts), self.examples, self.appearance, progress)

    def conclude(
        self,
        photo_features: Sequence[PackedFeatures],
        corrections: Sequence[Corrections] | None = None,
    ) -> list[Conclusion]:
        readings = self.reasoner.read(list(map(unpack_features, photo_features)), corrections)
        return [(stored_annotations(one), stored_regions(one)) for one in readings]

    def named_by(self, keywords: Iterable[str]) -> set[str]:
        return {name for keyword in keywords if (name := self.lexicon.find(keyword))}

    def corrections(self, photo: StoredPhoto) -> Corrections:
        """The user's keywords confirm concepts, unless the user said otherwise here."""
        word = dict.fromkeys(sorted(self.named_by(photo.keywords)), True) | dict(photo.corrections)
        return {name: holds for name, holds in word.items() if name in self.knowledge.concepts}


@dataclass(frozen=True)
class Forecast:
    """What `reasoning` concludes of some photos, by id, if the user has said nothing of them."""

    reasoning: Reasoning
    conclusions: Mapping[str, Conclusion]


def _conclusions(
    reasoning: Reasoning, stored: Sequence[StoredPhoto], forecast: Forecast | None
) -> dict[str, Conclusion]:
    known = dict(forecast.conclusions) if forecast and forecast.reasoning is reasoning else {}
    words = {photo.id: reasoning.corrections(photo) for photo in stored}
    rest = {
        photo.id: photo.features for photo in stored if words[photo.id] or photo.id not in known
    }
    found = reasoning.conclude(list(rest.values()), [words[photo] for photo in rest])
    return known | dict(zip(rest, found, strict=True))


def current_reasoning(workspace: Workspace, *, appearance: bool = False) -> Reasoning:
    """Always pulled afresh, so that an edit in Browser counts; built anew only if it differs."""

    def read(tx: Transaction) -> tuple[str, Knowledge, ExampleVectors, bool]:
        revision = meta.peek(tx).revision  # First, so that a change during the pull shows later.
        needed = appearance or photos.any_with_appearance(tx)
        return revision, pull(tx), example_vectors(tx), needed

    revision, knowledge, examples, needed = workspace.graph.transact(read)
    last = workspace.reasoning
    if last and (last.knowledge, last.examples, last.appearance) == (knowledge, examples, needed):
        return replace(last, revision=revision)
    reasoner = _reasoner(knowledge, examples, needed, workspace.progress)
    lexicon = annotatable(knowledge)
    workspace.reasoning = built = Reasoning(
        revision, knowledge, examples, needed, lexicon, reasoner
    )
    return built


def _reasoner(
    knowledge: Knowledge, examples: ExampleVectors, appearance: bool, progress: Progress
) -> Reasoner:
    taught = _examples(examples, knowledge)
    return build_reasoner(in_range(knowledge), taught, appearance=appearance, progress=progress)


def _examples(vectors: ExampleVectors, knowledge: Knowledge) -> dict[str, Examples]:
    def rows(concept: str, holds: bool) -> NDArray[np.int8]:
        joined = b"".join(vectors.get((MODEL, concept, holds), ()))
        return np.frombuffer(joined, np.int8).reshape(-1, DIMENSIONS)

    taught = {concept for model, concept, _ in vectors if model == MODEL}
    return {
        concept: Examples(rows(concept, True), rows(concept, False))
        for concept in sorted(taught.intersection(knowledge.concepts))
    }


class Annotator:
    """Keeps annotations in line with the knowledge, while other commands may change either.

    Reading and reasoning take no lock. A write checks that the knowledge and the photos are still
    those that it reasoned from; if not, the whole transaction is done again.
    """

    def __init__(self, workspace: Workspace, *, appearance: bool = False) -> None:
        self._workspace = workspace
        self._appearance = appearance
        self._reasoning: Reasoning | None = None
        self._building = threading.Lock()

    def reasoning(self) -> Reasoning:
        return self._reasoning or self._refresh(None)

    def transact[T](self, work: Callable[[Transaction], T]) -> T:
        """Run a transaction that may call `annotate`."""
        while True:
            used = self._reasoning
            try:
                return self._workspace.graph.transact(work)
            except ConflictError:
                self._refresh(used)

    def forecast(self, new: Sequence[NewPhoto]) -> Forecast:
        """Annotate photos before they are stored, so that it need not be done under the lock."""
        reasoning = self.reasoning()
        found = reasoning.conclude([photo.features for photo in new])
        return Forecast(reasoning, dict(zip((photo.id for photo in new), found, strict=True)))

    def annotate(
        self,
        tx: Transaction,
        ids: Sequence[str],
        forecast: Forecast | None = None,
        tolerance: float = annotations.TOLERANCE,
    ) -> int:
        """Reason about the photos again. Returns how many of them changed."""
        stored = photos.read_photos(tx, ids) if ids else []
        if not stored:
            return 0
        reasoning = self._reasoning
        if not reasoning or (
            not reasoning.appearance and any(one.features.vector for one in stored)
        ):
            raise ConflictError  # Building may download a model, which must not hold the lock.
        new = _conclusions(reasoning, stored, forecast)
        compared = (annotations.rewrite(photo, *new[photo.id], tolerance) for photo in stored)
        rewrites = list(filter(None, compared))
        if (meta.lock(tx) if rewrites else meta.peek(tx)).revision != reasoning.revision:
            raise ConflictError
        annotations.write(tx, rewrites)
        return len(rewrites)

    def reached(self, tx: Transaction, ids: Sequence[str], concepts: Collection[str]) -> list[str]:
        """The photos on which the concepts' looks, examples or names could put a new token."""
        reasoning = self.reasoning()
        known = set(concepts).intersection(reasoning.knowledge.concepts)
        rows = photos.read_vectors(tx, ids) if known else []
        if not rows:
            return []
        touched = reasoning.reasoner.touches(
            known, [unpack_features(features) for _, features, _ in rows]
        )
        return [
            photo
            for (photo, _, keywords), looks_like in zip(rows, touched, strict=True)
            if looks_like or known & reasoning.named_by(keywords)
        ]

    def _refresh(self, stale: Reasoning | None) -> Reasoning:
        with self._building:
            if self._reasoning is None or self._reasoning is stale:
                self._reasoning = current_reasoning(self._workspace, appearance=self._appearance)
            return self._reasoning
