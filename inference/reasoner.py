"""The whole of inference, from what was seen of a photo to its annotations."""

from collections.abc import Collection, Mapping, Sequence
from types import MappingProxyType

import numpy as np

from petrilens.inference.evidence import Evidence, Recognisers
from petrilens.inference.explanation import Fired
from petrilens.inference.findings import Annotation, Corrections, Examples, Explanation, Reading
from petrilens.inference.hierarchy import Hierarchy
from petrilens.inference.net import Flags, Indices
from petrilens.inference.reading import reading
from petrilens.inference.semantics import LAMBDA as LAMBDA
from petrilens.inference.semantics import semantic_net
from petrilens.inference.trained import KeywordTraining, RegionTraining
from petrilens.kb.knowledge import Knowledge
from petrilens.vision.checkpoint import MODEL
from petrilens.vision.descriptors import describe_patches, sample_colours
from petrilens.vision.sight import PATCH_HEIGHTS, Floats, Glance, Sight, unit

UNTRAINED_SAY = 0.3
"""In drawing the regions of a photo that a training set knows, the say that words keep."""


class Reasoner:
    """Knowledge made ready to fire. `phrases` holds the vectors of the concepts' looks.

    It does no I/O and never changes, so threads can share it and workers can be sent it.
    """

    def __init__(
        self,
        knowledge: Knowledge,
        phrases: Mapping[str, Floats],
        examples: Mapping[str, Examples] = MappingProxyType({}),
    ) -> None:
        self._hierarchy = Hierarchy(knowledge)
        self._recognisers = Recognisers(knowledge, self._hierarchy, phrases, examples)
        self._net = semantic_net(knowledge, self._hierarchy)

    @property
    def knows_classic(self) -> bool:
        return bool(self._recognisers.classic)

    @property
    def backdrops(self) -> Indices:
        """The columns of `patch_scores` whose classes have plain stretches, as the sky does."""
        return self._recognisers.looks.backdrops

    def patch_scores(self, glance: Glance) -> Floats:
        """What regions are drawn by: a row for each patch, and a column for each class."""
        patches, photo = unit(glance.patches), unit(glance.vector)
        words = self._recognisers.looks.patch_scores(patches, PATCH_HEIGHTS, photo)
        trained = [t for t in self._recognisers.trained if isinstance(t, RegionTraining)]
        if trained:
            descriptors = describe_patches(sample_colours(glance.pixels))
            learnt = np.hstack([t.patch_scores(patches, descriptors, photo) for t in trained])
            known = learnt.sum(axis=1, keepdims=True).clip(0, 1)
            return np.hstack([words * (1 - (1 - UNTRAINED_SAY) * known), learnt])
        return words if words.size else np.ones((len(patches), 1), np.float32)

    def read(
        self, sights: Sequence[Sight], corrections: Sequence[Corrections] | None = None
    ) -> list[Reading]:
        """Recognise each photo's regions, then fire the net for all the photos at once."""
        if not sights:
            return []
        words = zip(sights, corrections or [{}] * len(sights), strict=True)
        evidence = [self._recognisers.evidence(sight, word) for sight, word in words]
        truths, _ = self._settle(evidence)
        concepts = truths[:, : len(self._hierarchy.places)]
        return [
            reading(self._hierarchy, *photo)
            for photo in zip(sights, evidence, concepts, strict=True)
        ]

    def _settle(self, evidence: Sequence[Evidence]) -> tuple[Floats, Flags]:
        marking = np.array([photo.marking() for photo in evidence])
        return self._net.settle(marking, np.array([photo.blocked() for photo in evidence]))

    def explain(self, sight: Sight, corrections: Corrections, concept: str) -> Explanation:
        if concept not in self._hierarchy.index:
            return Explanation(concept, 0.0, (), (f"{concept} is a property, not a thing to see",))
        evidence = self._recognisers.evidence(sight, corrections)
        (truths,), (blocked,) = self._settle([evidence])
        recognition = "has_descriptors" if sight.setting == "classic" else "has_appearance"
        return Fired(self._net, evidence, truths, blocked, recognition).explain(concept)

    def salience(
        self, sight: Sight, found: Sequence[Annotation], words: Sequence[str], vectors: Floats
    ) -> Floats:
        """How much each annotation tells of the photo, when it is called by its one of `words`.

        Sky and outdoor are the truest things in a photo of a fox, and the least worth saying.
        """
        salience = np.array([annotation.truth for annotation in found], np.float32)
        if sight.setting == "default" and sight.model == MODEL:
            salience *= self._recognisers.looks.prominence(unit(sight.vectors[0]), vectors)
            places = self._places([annotation.concept for annotation in found])
            for training in self._recognisers.trained:
                if isinstance(training, KeywordTraining):
                    training.weigh(salience, places, words, sight)
        return salience

    def region_truths(
        self,
        sight: Sight,
        classes: Sequence[str],
        corrections: Corrections = MappingProxyType({}),
    ) -> Floats:
        """(regions, classes): each class's share of each region's Z, its kinds included."""
        evidence = self._recognisers.evidence(sight, corrections)
        shares = evidence.tokens.shares * ~evidence.blocked()[: len(self._hierarchy.places)]
        known = [name in self._hierarchy.index for name in classes]
        truths = np.zeros((len(shares), len(classes)), np.float32)
        truths[:, known] = self._hierarchy.lift(shares, self._places(classes))
        return truths

    def touches(self, concepts: Collection[str], sights: Sequence[Sight]) -> Flags:
        """Whether the looks or examples of `concepts` matter to each photo. Reads only vectors."""
        touched = np.zeros(len(sights), bool)
        seen = [i for i, s in enumerate(sights) if s.setting == "default" and s.model == MODEL]
        if seen:
            places, vectors = self._places(concepts), [sights[i].vectors for i in seen]
            starts = np.cumsum([0, *map(len, vectors[:-1])])
            rows = unit(np.concatenate(vectors))
            near = self._recognisers.looks.within_reach(places, rows)
            near[starts] |= self._recognisers.teaching.within_reach(places, rows[starts])
            touched[seen] = np.logical_or.reduceat(near, starts)
        return touched

    def _places(self, concepts: Collection[str]) -> Indices:
        index = self._hierarchy.index
        return np.array([index[name] for name in concepts if name in index], np.intp)
