"""The reasoner for what the graph knows now, applied to a photo's stored records."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray

from petrilens.inference.findings import Annotation, Annotations, Corrections, Examples
from petrilens.inference.reasoner import Reasoner
from petrilens.inference.recognisers.evidence import Evidence, combined
from petrilens.kb.knowledge import Concept, Knowledge
from petrilens.kb.revisions import in_range
from petrilens.kb.store import meta, photos
from petrilens.kb.store.annotations import RegionClasses
from petrilens.kb.store.corrections import example_vectors
from petrilens.kb.store.knowledge import pull
from petrilens.kb.store.photos import Records, StoredAnnotation
from petrilens.kb.store.transactions import Transaction
from petrilens.progress import Progress, silent
from petrilens.sources.registry import Sources
from petrilens.vision.sight import DIMENSIONS
from petrilens.vision.siglip.text import embed_prompts
from petrilens.workspace import Workspace

_TRUTH_DIGITS = 6

type ExampleVectors = Mapping[tuple[str, bool], tuple[bytes, ...]]
type Conclusion = tuple[list[StoredAnnotation], RegionClasses]


def build_reasoner(
    knowledge: Knowledge,
    examples: Mapping[str, Examples] = MappingProxyType({}),
    *,
    appearance: bool,
    progress: Progress = silent,
) -> Reasoner:
    """A reasoner with its prompts embedded. Without `appearance` it needs no model."""
    concepts = knowledge.concepts.values() if appearance else ()
    looks = sorted({look for concept in concepts for look in concept.looks})
    vectors = embed_prompts(looks, progress) if looks else ()
    return Reasoner(knowledge, dict(zip(looks, vectors, strict=True)), examples)


@dataclass(frozen=True)
class Reasoning:
    """A reasoner, what it was built from, and the sources whose records it is given."""

    revision: str
    knowledge: Knowledge
    examples: ExampleVectors
    appearance: bool
    reasoner: Reasoner
    sources: Sources

    def reasoner_with(self, concepts: Sequence[Concept], progress: Progress) -> Reasoner:
        """The reasoner as it would be if the graph also had these concepts."""
        if not concepts:
            return self.reasoner
        return _reasoner(self.knowledge.plus(concepts), self.examples, self.appearance, progress)

    def evidence(self, photo: Records, reasoner: Reasoner | None = None) -> Evidence:
        """The evidence of all of a photo's records together, stale ones included."""
        recognisers = (reasoner or self.reasoner).recognisers
        found = [
            source.evidence(source.unpack(photo.properties), recognisers)
            for source in self.sources.present(*photo)
        ]
        return combined(found, len(recognisers.hierarchy.places))

    def conclude(
        self, records: Sequence[Records], corrections: Sequence[Corrections] | None = None
    ) -> list[Conclusion]:
        """Each photo's annotations and region classes, as they are stored."""
        evidence = list(map(self.evidence, records))
        return list(map(_conclusion, self.reasoner.annotate(evidence, corrections)))

    def affected(self, records: Mapping[str, Records], concepts: Collection[str]) -> set[str]:
        """The ids of the photos whose records can put a token on any of the concepts."""
        found: set[str] = set()
        present = {photo: self.sources.present(*one) for photo, one in records.items()}
        for source in self.sources:
            if ids := [photo for photo in records if source in present[photo]]:
                unpacked = [source.unpack(records[photo].properties) for photo in ids]
                flags = source.affected(unpacked, concepts, self.reasoner.recognisers)
                found.update(photo for photo, flag in zip(ids, flags, strict=True) if flag)
        return found


def _conclusion(found: Annotations) -> Conclusion:
    annotations = [
        StoredAnnotation(one.concept, _rounded(one.truth), one.source, one.region, _extent(one))
        for one in found.annotations
    ]
    return annotations, [(one.concept or None, _rounded(one.truth)) for one in found.regions]


def _rounded(truth: float) -> float:
    return round(float(truth), _TRUTH_DIGITS)


def _extent(annotation: Annotation) -> list[int] | None:
    if (extent := annotation.extent) is None:
        return None
    return [round(100 * float(number)) for number in (extent.x, extent.y, *extent.box)]


def current_reasoning(workspace: Workspace, *, appearance: bool = False) -> Reasoning:
    """The reasoning for the knowledge in the graph now, edits in Neo4j Browser included.

    It is built anew only if that differs from the workspace's last.
    """

    def read(tx: Transaction) -> tuple[str, Knowledge, ExampleVectors, bool]:
        revision = meta.peek(tx).revision  # First, so that a change during the pull shows later.
        needed = appearance or photos.any_with_appearance(tx)
        return revision, pull(tx), example_vectors(tx), needed

    revision, knowledge, examples, needed = workspace.graph.transact(read)
    last, now = workspace.last_reasoning, (knowledge, examples, needed)
    if isinstance(last, Reasoning) and (last.knowledge, last.examples, last.appearance) == now:
        return replace(last, revision=revision)
    reasoner = _reasoner(*now, workspace.progress)
    workspace.last_reasoning = built = Reasoning(revision, *now, reasoner, workspace.sources)
    return built


def _reasoner(
    knowledge: Knowledge, examples: ExampleVectors, appearance: bool, progress: Progress
) -> Reasoner:
    taught = _examples(examples, knowledge)
    return build_reasoner(in_range(knowledge), taught, appearance=appearance, progress=progress)


def _examples(vectors: ExampleVectors, knowledge: Knowledge) -> dict[str, Examples]:
    def rows(concept: str, holds: bool) -> NDArray[np.int8]:
        joined = b"".join(vectors.get((concept, holds), ()))
        return np.frombuffer(joined, np.int8).reshape(-1, DIMENSIONS)

    taught = {concept for concept, _ in vectors}.intersection(knowledge.concepts)
    return {name: Examples(rows(name, True), rows(name, False)) for name in sorted(taught)}
