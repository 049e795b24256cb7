"""The whole of inference, from what was seen of a photo to its annotations."""

from collections.abc import Collection, Mapping, Sequence
from types import MappingProxyType

import numpy as np

from petrilens.inference.annotations import reading
from petrilens.inference.explanation import Fired
from petrilens.inference.findings import Annotation, Annotations, Corrections, Examples, Explanation
from petrilens.inference.net.petri import Flags, Indices
from petrilens.inference.net.semantics import LAMBDA as LAMBDA
from petrilens.inference.net.semantics import semantic_net
from petrilens.inference.ontology.hierarchy import Hierarchy
from petrilens.inference.recognisers.evidence import Evidence, Recognisers
from petrilens.inference.recognisers.trained import KeywordTraining, RegionTraining
from petrilens.kb.knowledge import Knowledge
from petrilens.vision.regions.descriptors import describe_patches, sample_colours
from petrilens.vision.sight import PATCH_HEIGHTS, Floats, PatchEmbeddings, RegionFeatures, unit
from petrilens.vision.siglip.checkpoint import MODEL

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
    def stuff(self) -> Indices:
        """The columns of `patch_scores` whose classes have plain stretches, as the sky does."""
        return self._recognisers.looks.stuff

    def patch_scores(self, embeddings: PatchEmbeddings) -> Floats:
        """What regions are drawn by: a row for each patch, and a column for each class."""
        patches, photo = unit(embeddings.patches), unit(embeddings.vector)
        words = self._recognisers.looks.patch_scores(patches, PATCH_HEIGHTS, photo)
        trained = [t for t in self._recognisers.trained if isinstance(t, RegionTraining)]
        if trained:
            descriptors = describe_patches(sample_colours(embeddings.pixels))
            learnt = np.hstack([t.patch_scores(patches, descriptors, photo) for t in trained])
            known = learnt.sum(axis=1, keepdims=True).clip(0, 1)
            return np.hstack([words * (1 - (1 - UNTRAINED_SAY) * known), learnt])
        return words if words.size else np.ones((len(patches), 1), np.float32)

    def read(
        self,
        photo_features: Sequence[RegionFeatures],
        corrections: Sequence[Corrections] | None = None,
    ) -> list[Annotations]:
        """Recognise each photo's regions, then fire the net for all the photos at once."""
        if not photo_features:
            return []
        words = zip(photo_features, corrections or [{}] * len(photo_features), strict=True)
        evidence = [self._recognisers.evidence(features, word) for features, word in words]
        truths, _ = self._settle(evidence)
        concepts = truths[:, : len(self._hierarchy.places)]
        return [
            reading(self._hierarchy, *photo)
            for photo in zip(photo_features, evidence, concepts, strict=True)
        ]

    def _settle(self, evidence: Sequence[Evidence]) -> tuple[Floats, Flags]:
        marking = np.array([photo.marking() for photo in evidence])
        return self._net.settle(marking, np.array([photo.blocked() for photo in evidence]))

    def explain(
        self, features: RegionFeatures, corrections: Corrections, concept: str
    ) -> Explanation:
        if concept not in self._hierarchy.index:
            return Explanation(concept, 0.0, (), (f"{concept} is a property, not a thing to see",))
        evidence = self._recognisers.evidence(features, corrections)
        (truths,), (blocked,) = self._settle([evidence])
        recognition = "has_descriptors" if features.setting == "classic" else "has_appearance"
        return Fired(self._net, evidence, truths, blocked, recognition).explain(concept)

    def salience(
        self,
        features: RegionFeatures,
        found: Sequence[Annotation],
        words: Sequence[str],
        vectors: Floats,
    ) -> Floats:
        """How much each annotation tells of the photo, when it is called by its one of `words`.

        Sky and outdoor are the truest things in a photo of a fox, and the least worth saying.
        """
        salience = np.array([annotation.truth for annotation in found], np.float32)
        if features.setting == "default" and features.model == MODEL:
            salience *= self._recognisers.looks.prominence(unit(features.vectors[0]), vectors)
            places = self._places([annotation.concept for annotation in found])
            for training in self._recognisers.trained:
                if isinstance(training, KeywordTraining):
                    training.weigh(salience, places, words, features)
        return salience

    def region_truths(
        self,
        features: RegionFeatures,
        classes: Sequence[str],
        corrections: Corrections = MappingProxyType({}),
    ) -> Floats:
        """(regions, classes): each class's share of each region's Z, its kinds included."""
        evidence = self._recognisers.evidence(features, corrections)
        shares = evidence.tokens.shares * ~evidence.blocked()[: len(self._hierarchy.places)]
        known = [name in self._hierarchy.index for name in classes]
        truths = np.zeros((len(shares), len(classes)), np.float32)
        truths[:, known] = self._hierarchy.lift(shares, self._places(classes))
        return truths

    def touches(self, concepts: Collection[str], photo_features: Sequence[RegionFeatures]) -> Flags:
        """Whether the looks or examples of `concepts` matter to each photo. Reads only vectors."""
        touched = np.zeros(len(photo_features), bool)
        seen = [
            i for i, s in enumerate(photo_features) if s.setting == "default" and s.model == MODEL
        ]
        if seen:
            places, vectors = self._places(concepts), [photo_features[i].vectors for i in seen]
            starts = np.cumsum([0, *map(len, vectors[:-1])])
            rows = unit(np.concatenate(vectors))
            near = self._recognisers.looks.within_reach(places, rows)
            near[starts] |= self._recognisers.teaching.within_reach(places, rows[starts])
            touched[seen] = np.logical_or.reduceat(near, starts)
        return touched

    def _places(self, concepts: Collection[str]) -> Indices:
        index = self._hierarchy.index
        return np.array([index[name] for name in concepts if name in index], np.intp)
