"""All that the user's examples do to a photo's evidence."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from petrilens.inference.findings import Box, Examples
from petrilens.inference.ontology.hierarchy import Hierarchy
from petrilens.inference.recognisers.evidence import Evidence
from petrilens.inference.recognisers.examples.boxes import Parts
from petrilens.inference.recognisers.examples.corrections import CorrectedConcept
from petrilens.inference.recognisers.examples.defined import DefinedConcept, is_defined_by_examples
from petrilens.inference.recognisers.examples.fitted import shipped_few_shot
from petrilens.inference.recognisers.examples.photos import Photos
from petrilens.inference.recognisers.prototypes import Prototypes
from petrilens.inference.recognisers.zero_shot import PLAIN
from petrilens.kb.knowledge import BUILT_IN, Knowledge
from petrilens.vision.sight import Flags, Floats, Indices

_CHUNK = 4096


def known_things(hierarchy: Hierarchy, things: Prototypes) -> Floats:
    """(known, dimensions): the built-in prototypes, which the user's own teaching leaves alone."""
    built_in = np.array([one.origin == BUILT_IN for one in hierarchy.concepts], bool)
    return things.vectors[built_in[things.owners]]


class ExampleRecogniser:
    """Gives the concepts that examples define their tokens, and corrects those of the others."""

    def __init__(
        self,
        knowledge: Knowledge,
        hierarchy: Hierarchy,
        examples: Mapping[str, Examples],
        things: Prototypes,
    ) -> None:
        self._known, self._fitted = known_things(hierarchy, things), shipped_few_shot()
        self._defined: list[DefinedConcept] = []
        self._corrected: list[CorrectedConcept] = []
        stuff = {one.subject for one in knowledge.relations("has") if one.object == PLAIN}
        for name in sorted(examples.keys() & hierarchy.index.keys()):
            given = (hierarchy, hierarchy.index[name], examples[name], self._known, self._fitted)
            if not is_defined_by_examples(knowledge.concepts[name], knowledge):
                self._corrected.append(CorrectedConcept(*given, is_stuff=name in stuff))
            elif any(one.holds for one in examples[name]):
                self._defined.append(DefinedConcept(*given))

    def applied(self, evidence: Evidence) -> Evidence:
        """The evidence, once the examples have added, raised, lowered or vetoed tokens."""
        embeddings = evidence.embeddings
        if not (embeddings and (self._defined or self._corrected)):
            return evidence
        photo, parts = Photos(embeddings.vector[None], self._known, self._fitted.photos), None
        if any(concept.boxes for concept in self._defined):
            parts = Parts.of(embeddings, evidence.detections, self._fitted.boxes)
        for defined in self._defined:
            evidence = defined.applied(evidence, photo, parts)
        for corrected in self._corrected:
            evidence = corrected.applied(evidence, photo)
        return evidence

    def best_box(self, place: int | None, evidence: Evidence) -> Box | None:
        """The part of a photo that a word on a concept is about, if boxes define that concept."""
        for concept in self._defined:
            if concept.place == place and evidence.embeddings:
                parts = Parts.of(evidence.embeddings, evidence.detections, self._fitted.boxes)
                return concept.best_box(parts)
        return None

    def reached(self, places: Indices, vectors: NDArray[np.int8]) -> Flags:
        """(photos,): whether the examples of `places` can move each photo, by its embedding."""
        concepts: list[DefinedConcept | CorrectedConcept] = [*self._defined, *self._corrected]
        theirs = [concept for concept in concepts if concept.place in places]
        reached = np.zeros(len(vectors), bool)
        for start in range(0, len(vectors) if theirs else 0, _CHUNK):
            photos = Photos(vectors[start : start + _CHUNK], self._known, self._fitted.photos)
            reached[start : start + _CHUNK] = np.any(
                [one.reaches(photos) for one in theirs], axis=0
            )
        return reached
