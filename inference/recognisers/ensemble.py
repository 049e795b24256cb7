"""All recognisers that one body of knowledge defines. Sources get their evidence from these."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from petrilens.inference.findings import Annotation, Examples
from petrilens.inference.ontology.hierarchy import Hierarchy
from petrilens.inference.recognisers.classic import ClassicRecogniser
from petrilens.inference.recognisers.evidence import Evidence
from petrilens.inference.recognisers.examples import ExampleRecogniser
from petrilens.inference.recognisers.tokens import Tokens
from petrilens.inference.recognisers.trained import (
    KeywordTraining,
    RegionTraining,
    trained_recognisers,
)
from petrilens.inference.recognisers.zero_shot import ZeroShotRecogniser
from petrilens.kb.knowledge import Knowledge
from petrilens.kb.names import Lexicon
from petrilens.vision.regions.descriptors import describe_patches, sample_colours
from petrilens.vision.regions.grouping import draw_regions
from petrilens.vision.sight import (
    PATCH_HEIGHTS,
    Flags,
    Floats,
    Indices,
    PatchEmbeddings,
    RegionFeatures,
    unit,
)

ZERO_SHOT_WEIGHT = 0.3
"""The weight of zero-shot scores in segmenting a photo that a training set knows."""


class Recognisers:
    """Knowledge, ready to turn records into evidence. It never changes, and does no I/O.

    `prompts` holds the embedding of each of the concepts' `looks`.
    """

    def __init__(
        self, knowledge: Knowledge, prompts: Mapping[str, Floats], examples: Mapping[str, Examples]
    ) -> None:
        self.hierarchy = hierarchy = Hierarchy(knowledge)
        self.lexicon = Lexicon(hierarchy.concepts)
        self.classic = ClassicRecogniser(knowledge)
        self._zero_shot = ZeroShotRecogniser(knowledge, hierarchy, prompts)
        self._trained = trained_recognisers(knowledge, hierarchy)
        self._examples = ExampleRecogniser(hierarchy, examples, self._zero_shot.things.vectors)

    def places(self, concepts: Collection[str]) -> Indices:
        """The places of those of the concepts that a photo can have."""
        index = self.hierarchy.index
        return np.array([index[name] for name in concepts if name in index], np.intp)

    def from_regions(self, features: RegionFeatures) -> Evidence:
        """The evidence in a photo's regions, by the recognisers of their setting."""
        if features.setting == "classic":
            return Evidence(self._classic_tokens(features), features)
        tokens = self._zero_shot.tokens(features)
        for training in self._trained:
            tokens = training.corrected(tokens, features)
        return self._examples.corrected(tokens, features)

    def from_truths(self, truths: Mapping[str, float], relation: str) -> Evidence:
        """Evidence that holds for the whole photo: a calibrated truth for each named concept."""
        index = self.hierarchy.index
        known = {index[name]: truth for name, truth in truths.items() if name in index}
        tokens = Tokens.none(0, len(index))
        tokens.photo[list(known)] = list(known.values())
        return Evidence(tokens, relations=dict.fromkeys(known, relation))

    def from_statements(self, needed: Mapping[str, float]) -> Evidence:
        """A file's word for concepts. Each holds if the picture gives it its `needed` truth."""
        index = self.hierarchy.index
        stated = {index[name]: truth for name, truth in needed.items() if name in index}
        return Evidence(Tokens.none(0, len(index)), stated=stated)

    def _classic_tokens(self, features: RegionFeatures) -> Tokens:
        index = self.hierarchy.index
        tokens = Tokens.none(len(features.descriptors), len(index))
        for name, truths in zip(self.classic.classes, self.classic.tokens(features).T, strict=True):
            if name in index:
                tokens.shares[:, index[name]] = tokens.regions[:, index[name]] = truths
        return tokens

    def segment(self, embeddings: PatchEmbeddings) -> RegionFeatures:
        """A photo's regions: its patches, grouped by the class that each scores best on."""
        return draw_regions(embeddings, self._patch_scores(embeddings), self._zero_shot.stuff)

    def _patch_scores(self, embeddings: PatchEmbeddings) -> Floats:
        """(patches, classes): zero-shot scores, then those of each training set with masks."""
        patches, photo = unit(embeddings.patches), unit(embeddings.vector)
        zero_shot = self._zero_shot.patch_scores(patches, PATCH_HEIGHTS, photo)
        if trained := [t for t in self._trained if isinstance(t, RegionTraining)]:
            descriptors = describe_patches(sample_colours(embeddings.pixels))
            learnt = np.hstack([t.patch_scores(patches, descriptors, photo) for t in trained])
            known = learnt.sum(axis=1, keepdims=True).clip(0, 1)
            return np.hstack([zero_shot * (1 - (1 - ZERO_SHOT_WEIGHT) * known), learnt])
        return zero_shot if zero_shot.size else np.ones((len(patches), 1), np.float32)

    def affected(self, concepts: Collection[str], photos: Sequence[RegionFeatures]) -> Flags:
        """(photos,): whether the prompts or examples of `concepts` can put a token on each."""
        places, vectors = self.places(concepts), [photo.vectors for photo in photos]
        starts = np.cumsum([0, *map(len, vectors[:-1])])
        rows = unit(np.concatenate(vectors))
        near = self._zero_shot.within_reach(places, rows)
        near[starts] |= self._examples.within_reach(places, rows[starts])
        return np.asarray(np.logical_or.reduceat(near, starts))

    def salience(
        self,
        features: RegionFeatures,
        found: Sequence[Annotation],
        words: Sequence[str],
        vectors: Floats,
    ) -> Floats:
        """(annotations,): each truth, times how well its one of `words` names the whole photo.

        `vectors` are the words' embeddings. Sky and outdoor are the truest things in a photo of a
        fox, and the least worth saying.
        """
        salience = np.array([annotation.truth for annotation in found], np.float32)
        if features.setting == "default":
            salience *= self._zero_shot.prominence(unit(features.vectors[0]), vectors)
            places = self.places([annotation.concept for annotation in found])
            for training in self._trained:
                if isinstance(training, KeywordTraining):
                    salience = training.salience(salience, places, words, features)
        return salience
