"""Which photos a change can move, found without reading their records wherever that is possible."""

from collections.abc import Collection

import numpy as np

from petrilens.cypher.tree import any_of
from petrilens.inference.recognisers.examples.defined import is_defined_by_examples
from petrilens.inference.recognisers.similarity import cosines
from petrilens.kb.knowledge import USER
from petrilens.kb.store import annotations
from petrilens.kb.store.meta import Stale, StaleExample
from petrilens.reason.reasoning import Reasoning
from petrilens.reason.rules import reached_by_rules
from petrilens.search import photo_vectors
from petrilens.search.keywords import own_word
from petrilens.search.query import matching_ids
from petrilens.sources.registry import SOURCES
from petrilens.vision.sight import MODEL, unit
from petrilens.workspace import Workspace

_ROUNDING = 1e-5
_EXAMPLES_AT_ONCE = 64


def reached(workspace: Workspace, reasoning: Reasoning, stale: Stale) -> set[str]:
    """The photos that have a stale concept, or that its examples, rules or keywords can reach.

    A correction of a concept that is recognised anyway reaches only its photo's neighbours.
    """
    graph, knowledge, recognisers = (
        workspace.graph,
        reasoning.knowledge,
        reasoning.reasoner.recognisers,
    )
    defined = {
        name
        for name in {example.concept for example in stale.examples} & knowledge.concepts.keys()
        if is_defined_by_examples(knowledge.concepts[name], knowledge)
    }
    concepts = stale.concepts | defined
    found = annotations.holders(graph, concepts) | reached_by_rules(
        workspace, reasoning, stale.concepts
    )
    changed = [one for name, one in knowledge.concepts.items() if name in stale.concepts]
    if words := [word for one in changed for word in (one.name, *one.synonyms)]:
        tagged = any_of([own_word(word, recognisers.lexicon) for word in words])
        found.update(matching_ids(graph, workspace.folder, tagged, 1))
    if stale.examples or not concepts.isdisjoint(reasoning.examples):
        rows = photo_vectors.load(graph, workspace.folder, MODEL, workspace.progress)
        near = _neighbours(rows, [one for one in stale.examples if one.concept not in defined])
        near |= recognisers.examples.reached(recognisers.places(concepts), rows["vector"])
        found.update(rows["id"][near].astype(str).tolist())
    return found


def _neighbours(rows: photo_vectors.PhotoVectors, examples: list[StaleExample]) -> np.ndarray:
    """(photos,): whether each lies within the reach of any of the examples."""
    near = np.zeros(len(rows), bool)
    for start in range(0, len(examples), _EXAMPLES_AT_ONCE):
        some = examples[start : start + _EXAMPLES_AT_ONCE]
        vectors = unit(np.array([np.frombuffer(bytes.fromhex(e.vector), np.int8) for e in some]))
        reaches = np.array([[one.reach - _ROUNDING] for one in some], np.float32)
        near |= (cosines(rows["vector"], vectors) >= reaches).any(axis=0)
    return near


def recognised(reasoning: Reasoning, concepts: Collection[str]) -> set[str]:
    """Those of the concepts that a source may see in any photo, so that all must be asked."""
    known, recognisers = reasoning.knowledge.concepts, reasoning.reasoner.recognisers
    more_sources = any(source not in SOURCES for source in reasoning.sources)
    return {
        name
        for name in known.keys() & set(concepts)
        if more_sources
        or known[name].looks
        or known[name].origin != USER
        or recognisers.objects.classes_of(recognisers.places([name])).any()
    }
