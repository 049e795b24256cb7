"""The reasoner for what the graph knows now, applied to a photo's stored records."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType

from petrilens.inference.findings import Annotations, Corrections, Example, Examples, RegionClass
from petrilens.inference.net.conditions import Facts
from petrilens.inference.reasoner import Reasoner
from petrilens.inference.recognisers.evidence import Evidence
from petrilens.kb.knowledge import Concept, Knowledge
from petrilens.kb.revisions import in_range
from petrilens.kb.store import meta, photos
from petrilens.kb.store.annotations import Conclusion
from petrilens.kb.store.corrections import read_examples
from petrilens.kb.store.knowledge.reading import pull
from petrilens.kb.store.photos import Records, StoredAnnotation, StoredObject, StoredRegion
from petrilens.kb.store.transactions import Transaction
from petrilens.progress import Progress, silent
from petrilens.sources.regions import packed_mask
from petrilens.sources.registry import Sources
from petrilens.vision.sight import Floats, RegionFeatures
from petrilens.vision.siglip.text import embed_prompts
from petrilens.workspace import Workspace

_TRUTH_DIGITS, _COUNT_DIGITS = 6, 4


def build_reasoner(
    knowledge: Knowledge,
    examples: Mapping[str, Examples] = MappingProxyType({}),
    *,
    appearance: bool,
    progress: Progress = silent,
) -> Reasoner:
    """A reasoner with its prompts embedded. Without `appearance` it needs no model."""
    return Reasoner(
        knowledge, embedded_prompts(knowledge, progress) if appearance else {}, examples
    )


def embedded_prompts(knowledge: Knowledge, progress: Progress = silent) -> dict[str, Floats]:
    """The embedding of each of the concepts' `looks`."""
    looks = sorted({look for concept in knowledge.concepts.values() for look in concept.looks})
    return dict(zip(looks, embed_prompts(looks, progress) if looks else (), strict=True))


@dataclass(frozen=True)
class Reasoning:
    """A reasoner, what it was built from, and the sources whose records it is given."""

    revision: str
    knowledge: Knowledge
    examples: Mapping[str, Examples]
    appearance: bool
    reasoner: Reasoner
    sources: Sources

    def reasoner_with(self, concepts: Sequence[Concept], progress: Progress) -> Reasoner:
        """The reasoner as it would be if the graph also had these concepts."""
        if not concepts:
            return self.reasoner
        return _reasoner(self.knowledge.plus(concepts), self.examples, self.appearance, progress)

    def evidence(self, photo: Records, *, taught: bool = True) -> Evidence:
        """The evidence of all of a photo's records together, stale ones included."""
        recognisers = self.reasoner.recognisers
        found = [
            source.evidence(source.unpack(photo.properties), recognisers)
            for source in self.sources.present(*photo)
        ]
        return recognisers.together(found, taught=taught)

    def conclude(
        self,
        records: Sequence[Records],
        corrections: Sequence[Corrections] | None = None,
        facts: Sequence[Facts] | None = None,
    ) -> list[Conclusion]:
        """Each photo's annotations, regions and objects, as they are stored."""
        evidence = list(map(self.evidence, records))
        found = self.reasoner.annotate(evidence, corrections, facts)
        return list(map(_conclusion, found, evidence, strict=True))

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


def _conclusion(found: Annotations, evidence: Evidence) -> Conclusion:
    annotations = [
        StoredAnnotation(
            one.concept,
            _rounded(one.truth),
            one.source,
            one.region,
            one.extent.hundredths() if one.extent else None,
            [round(count, _COUNT_DIGITS) for count in one.counts] or None,
        )
        for one in found.annotations
    ]
    objects = [
        StoredObject(
            one.concept,
            _rounded(one.truth),
            [round(edge, 4) for edge in one.box],
            sorted(
                [link.word.upper().replace(" ", "_"), link.object, round(link.truth, 2)]
                for link in found.relations
                if link.subject == index
            ),
        )
        for index, one in enumerate(found.objects)
    ]
    return Conclusion(annotations, _regions(found.regions, evidence.regions), objects)


def _regions(classes: Sequence[RegionClass], drawn: RegionFeatures | None) -> list[StoredRegion]:
    """The regions with their classes, of which there are none where nothing is recognised."""
    if drawn is None:
        return []
    rows = drawn.descriptors.astype(float).round(4).tolist()
    named: Sequence[tuple[str | None, float | None]]
    named = [(one.concept, _rounded(one.truth)) for one in classes] or [(None, None)] * len(rows)
    return [
        StoredRegion(label, truth, packed_mask(drawn.labels, index), rows[index])
        for index, (label, truth) in enumerate(named)
    ]


def _rounded(truth: float) -> float:
    return round(float(truth), _TRUTH_DIGITS)


def current_reasoning(workspace: Workspace, *, appearance: bool = False) -> Reasoning:
    """The reasoning for the knowledge in the graph now, edits in Neo4j Browser included.

    It is built anew only if that differs from the workspace's last.
    """

    def read(tx: Transaction) -> tuple[str, Knowledge, Mapping[str, Examples], bool]:
        revision = meta.peek(tx).revision  # First, so that a change during the pull shows later.
        needed = appearance or photos.any_with_appearance(tx)
        return revision, pull(tx), _examples(tx), needed

    revision, knowledge, examples, needed = workspace.graph.transact(read)
    last, now = workspace.last_reasoning, (knowledge, examples, needed)
    if isinstance(last, Reasoning) and (last.knowledge, last.examples, last.appearance) == now:
        return replace(last, revision=revision)
    reasoner = _reasoner(*now, workspace.progress)
    workspace.last_reasoning = built = Reasoning(revision, *now, reasoner, workspace.sources)
    return built


def _reasoner(
    knowledge: Knowledge, examples: Mapping[str, Examples], appearance: bool, progress: Progress
) -> Reasoner:
    return build_reasoner(in_range(knowledge), examples, appearance=appearance, progress=progress)


def _examples(tx: Transaction) -> dict[str, Examples]:
    return {
        concept: [Example(vector, v.holds, v.token, v.reach, v.features) for vector, v in stored]
        for concept, stored in read_examples(tx).items()
    }
