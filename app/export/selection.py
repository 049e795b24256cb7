"""The library's photos in the form that the exports take, streamed in the order of their paths."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from functools import cache, partial
from itertools import batched
from typing import TYPE_CHECKING

import numpy as np

from petrilens.export.records import ExportedAnnotation, ExportedPhoto
from petrilens.files.identity import path_to_text
from petrilens.inference.findings import RegionClass
from petrilens.inference.ontology.inheritance import Arcs, arcs
from petrilens.kb.store import files, keywords, photos
from petrilens.kb.store.transactions import Transaction
from petrilens.search.query import search
from petrilens.view.photo import Shown, read_shown
from petrilens.vision.sight import Floats
from petrilens.workspace import Workspace

if TYPE_CHECKING:
    from petrilens.reason.reasoning import Reasoning

_BATCH_SIZE = 200


class Selection:
    """The photos that match `query`, or all. It can be walked more than once."""

    def __init__(self, workspace: Workspace, query: str | None, min_truth: float) -> None:
        self._workspace, self._min_truth = workspace, min_truth
        self._ids = photos.ids_by_path(workspace.graph) if query is None else self._matching(query)
        parents = arcs(workspace.knowledge().relations("is_a"))
        self._ancestors = cache(partial(_ancestors, parents))
        self._reasoner_for = cache(self._build_reasoner)

    def __len__(self) -> int:
        return len(self._ids)

    def __iter__(self) -> Iterator[ExportedPhoto]:
        done = 0
        for ids in batched(self._ids, _BATCH_SIZE):
            for photo in self._workspace.graph.transact(partial(self._read, ids=ids)):
                yield photo
                done += 1
                self._workspace.progress("Exporting", done, len(self._ids))

    def _matching(self, query: str) -> list[str]:
        """The ids of the photos that match the query.

        They are found by path, since one match can be both photos of a RAW and JPEG pair.
        """
        space, graph = self._workspace, self._workspace.graph
        found = search(
            graph,
            space.folder,
            query,
            min_truth=self._min_truth,
            progress=space.progress,
            parser=space.parser,
        )
        for note in found.notes:
            self._workspace.warn(note)
        paths = sorted(path_to_text(path) for match in found for path in match.paths)
        known = (files.known_files(graph, batch) for batch in batched(paths, 5000))
        return list(dict.fromkeys(file.photo for batch in known for file in batch.values()))

    def _read(self, tx: Transaction, ids: Sequence[str]) -> list[ExportedPhoto]:
        shown = read_shown(tx, ids, self._min_truth)
        histories = keywords.histories(tx, [(one.id, path_to_text(one.path)) for one, *_ in shown])
        return [
            self._exported(one, history.exported)
            for one, history in zip(shown, histories, strict=True)
        ]

    def _remember(self, photo: str, words: Set[str]) -> None:
        self._workspace.graph.transact(lambda tx: keywords.remember_exported(tx, photo, words))

    def _exported(self, shown: Shown, words: Set[str]) -> ExportedPhoto:
        photo = shown.photo
        return ExportedPhoto(
            paths=tuple(dict.fromkeys([photo.path, *photo.paths])),
            width=photo.width,
            height=photo.height,
            taken=photo.taken,
            annotations=tuple(
                ExportedAnnotation(
                    one.concept, one.truth, one.kind, one.source, self._ancestors(one.concept)
                )
                for one in photo.annotations
            ),
            labels=shown.labels,
            regions=tuple(RegionClass(one.concept or "", one.truth) for one in photo.regions),
            region_truths=partial(self._region_truths, shown),
            exported=words,
            remember=partial(self._remember, photo.id),
            objects=photo.objects,
        )

    def _region_truths(self, shown: Shown, words: Sequence[str]) -> Floats:
        """The truth of each word's concept in each region, as (regions, words)."""
        (reasoning, concepts), photo = self._reasoner_for(tuple(words)), shown.photo
        corrections = dict.fromkeys(photo.confirmed, True) | dict.fromkeys(photo.rejected, False)
        evidence = reasoning.evidence(shown.records)
        assert evidence.regions is not None
        truths = reasoning.reasoner.region_truths(evidence, concepts, corrections)
        # New words may draw other regions than the stored ones, which take the mean of their cells.
        cells = truths[evidence.regions.labels.clip(max=len(truths) - 1)]
        return np.array([cells[shown.labels == n].mean(axis=0) for n in range(len(photo.regions))])

    def _build_reasoner(self, words: tuple[str, ...]) -> tuple[Reasoning, list[str]]:
        """A reasoning that knows the words, and the concept that each word names.

        Words mean what they would in `load`. One that is no concept is recognised by its name.
        """
        # Imported late, since keywords and tables need neither.
        from petrilens.loader.training.vocabulary import Vocabulary
        from petrilens.reason.reasoning import current_reasoning

        reasoning = current_reasoning(self._workspace)
        vocabulary = Vocabulary.of(words, reasoning.knowledge, "")
        for concept in vocabulary.new:
            self._workspace.warn(f"'{concept.name}' is no concept, so it is matched by its name.")
        reasoner = reasoning.reasoner_with(vocabulary.new, self._workspace.progress)
        return replace(reasoning, reasoner=reasoner), [
            vocabulary.concept_of[word] for word in words
        ]


def _ancestors(parents: Arcs, concept: str) -> tuple[str, ...]:
    """One `is_a` chain above the concept, the most general first.

    It follows the truest link at each step.
    """
    chain = [concept]
    while links := [link for link in parents.get(chain[-1], ()) if link.object not in chain]:
        chain.append(max(links, key=lambda link: link.truth).object)
    return tuple(reversed(chain[1:]))
