"""All recognisers that one body of knowledge defines. Sources get their evidence from these."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from petrilens.inference.findings import Annotation, Examples
from petrilens.inference.ontology.hierarchy import Hierarchy
from petrilens.inference.recognisers.calibration import Calibration, shipped_calibration
from petrilens.inference.recognisers.classic import ClassicRecogniser
from petrilens.inference.recognisers.evidence import Evidence, combined
from petrilens.inference.recognisers.examples.recogniser import ExampleRecogniser
from petrilens.inference.recognisers.objects import ObjectRecogniser
from petrilens.inference.recognisers.tokens import Tokens
from petrilens.inference.recognisers.trained import (
    KeywordTraining,
    RegionTraining,
    trained_recognisers,
)
from petrilens.inference.recognisers.zero_shot import Similarities, ZeroShotRecogniser
from petrilens.kb.knowledge import USER, Knowledge
from petrilens.kb.names import Lexicon
from petrilens.vision.regions.descriptors import describe_patches
from petrilens.vision.regions.grouping import MAX_REGIONS, draw_regions, patches_of, stitched
from petrilens.vision.sight import (
    Detections,
    Floats,
    Indices,
    PatchEmbeddings,
    PhotoEmbeddings,
    RegionFeatures,
    unit,
)

ZERO_SHOT_WEIGHT = 0.3
"""The weight of zero-shot scores in segmenting a photo that a training set knows."""

MIN_PART_REGIONS = 4

MAX_TOKENS, ALWAYS_KEPT = 12, 0.2
"""Of the rare built-in concepts, a busy photo keeps only this many tokens, and any that reach this
truth. Each is an annotation, and those are most of what a photo takes on disk."""


class Recognisers:
    """Knowledge, ready to turn records into evidence. It never changes, and does no I/O.

    `prompts` holds the embedding of each of the concepts' `looks`.
    """

    def __init__(
        self,
        knowledge: Knowledge,
        prompts: Mapping[str, Floats],
        examples: Mapping[str, Examples],
        calibration: Calibration | None = None,
    ) -> None:
        calibration = calibration or shipped_calibration()
        self.hierarchy = hierarchy = Hierarchy(knowledge)
        self.lexicon = Lexicon(hierarchy.concepts)
        self.classic = ClassicRecogniser(knowledge)
        self.zero_shot = ZeroShotRecogniser(knowledge, hierarchy, prompts, calibration)
        self.objects = ObjectRecogniser(hierarchy, self.lexicon, self.zero_shot, calibration)
        self._trained = trained_recognisers(knowledge, hierarchy)
        trained = self.places([name for training in self._trained for name in training.classes])
        self._rare = np.setdiff1d(np.flatnonzero(self.zero_shot.rare), trained)
        self.examples = ExampleRecogniser(knowledge, hierarchy, examples, self.zero_shot.things)
        self._unplaced = _unplaced(hierarchy)
        self._without_unplaced = None
        if len(self._unplaced):
            others = np.delete(np.arange(len(hierarchy.places)), self._unplaced).tolist()
            looks = {look for place in others for look in hierarchy.concepts[place].looks}
            theirs = {look: prompts[look] for look in looks.intersection(prompts)}
            self._without_unplaced = ZeroShotRecogniser(knowledge, hierarchy, theirs, calibration)

    def places(self, concepts: Collection[str]) -> Indices:
        """The places of those of the concepts that a photo can have."""
        index = self.hierarchy.index
        return np.array([index[name] for name in concepts if name in index], np.intp)

    def from_embeddings(self, embeddings: PhotoEmbeddings) -> Evidence:
        """The evidence in a photo's patches, with the regions that this knowledge draws."""
        most = max(MAX_REGIONS // len(embeddings.parts), MIN_PART_REGIONS)
        tokens, regions = [], []
        for part in embeddings.parts:
            seen = self.zero_shot.similarities(part)
            regions.append(self.segment(part, seen, most))
            found = self._zero_shot_tokens(part, seen, regions[-1])
            tokens.append(self._with_training(found, regions[-1]))
        whole = (
            (tokens[0], regions[0]) if len(tokens) == 1 else _joined(tokens, regions, embeddings)
        )
        return Evidence(*whole, embeddings=embeddings)

    def _zero_shot_tokens(
        self, embeddings: PatchEmbeddings, seen: Similarities, regions: RegionFeatures
    ) -> Tokens:
        """The tokens, of which a concept with no parent takes none from the others.

        Nothing says that it excludes them: it may be a kind of one.
        """
        tokens, without = self.zero_shot.tokens(seen, regions), self._without_unplaced
        if not (
            without
            and without.things.vectors.size
            and self.zero_shot.takes_share(self._unplaced, seen)
        ):
            return tokens
        alone = without.tokens(without.similarities(embeddings), regions)
        scenes = np.maximum(tokens.scenes, alone.scenes)
        return replace(
            tokens.moved_to(np.maximum(tokens.highest(), alone.highest())), scenes=scenes
        )

    def from_regions(self, features: RegionFeatures) -> Evidence:
        """The evidence in regions that are already drawn, by the recognisers of their setting."""
        if features.setting == "classic":
            return Evidence(self._classic_tokens(features), features)
        tokens = self._with_training(self.zero_shot.region_tokens(features), features)
        return Evidence(tokens, features, embeddings=PhotoEmbeddings((patches_of(features),)))

    def _with_training(self, tokens: Tokens, regions: RegionFeatures) -> Tokens:
        """The zero-shot tokens, as the training sets correct them."""
        for training in self._trained:
            tokens = training.corrected(tokens, regions)
        return tokens

    def from_detections(self, detections: Detections) -> Evidence:
        """The evidence of the detector alone, which `together` revises by the embeddings."""
        tokens = Tokens.none(0, len(self.hierarchy.places))
        return Evidence(tokens, objects=self.objects.alone(detections), detections=detections)

    def together(self, evidence: Sequence[Evidence], *, taught: bool = True) -> Evidence:
        """The evidence of all of a photo's sources.

        The embeddings and the detector are weighed against each other, and any other source adds
        its tokens to theirs. Without `taught`, the user's examples are left out.
        """
        detections = next((one.detections for one in evidence if one.detections), None)
        if any(one.embeddings for one in evidence):
            # A file's keyword may rest on a weak token, so those of its kinds are all kept.
            stated = np.array([place for one in evidence for place in one.stated], np.intp)
            rare = np.setdiff1d(self._rare, self.hierarchy.kinds_of[stated].indices)
            others = (one for one in evidence if not one.detections)
            evidence = [self._weighed(one, detections) for one in others]
            if taught:
                evidence = [_pruned(self.examples.applied(one), rare) for one in evidence]
        return combined(evidence, len(self.hierarchy.places))

    def _weighed(self, evidence: Evidence, detections: Detections | None) -> Evidence:
        """The embeddings' evidence, judged with the detections."""
        if not (evidence.embeddings and detections):
            return evidence
        judged = self.objects.judged(evidence, detections, evidence.embeddings)
        return replace(judged, detections=detections)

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

    def segment(
        self, embeddings: PatchEmbeddings, seen: Similarities, most: int = MAX_REGIONS
    ) -> RegionFeatures:
        """A photo's regions: its patches, grouped by the class that each scores best on."""
        scores, stuff = self.zero_shot.patch_scores(seen)
        if trained := [t for t in self._trained if isinstance(t, RegionTraining)]:
            inputs = (
                embeddings.patches,
                describe_patches(embeddings.colours),
                unit(embeddings.vector),
            )
            learnt = np.hstack([training.patch_scores(*inputs) for training in trained])
            known = learnt.sum(axis=1, keepdims=True).clip(0, 1)
            scores = np.hstack([scores * (1 - (1 - ZERO_SHOT_WEIGHT) * known), learnt])
        scores = scores if scores.size else np.ones((len(scores), 1), np.float32)
        return draw_regions(embeddings, scores, stuff, most)

    def affected(self, concepts: Collection[str], photos: Sequence[PhotoEmbeddings]) -> list[bool]:
        """Whether the prompts of `concepts` can put a token on each photo."""
        places = self.places(concepts)
        return [
            any(self.zero_shot.within_reach(places, part) for part in photo.parts)
            for photo in photos
        ]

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
            salience *= self.zero_shot.prominence(unit(features.vectors[0]), vectors)
            places = self.places([annotation.concept for annotation in found])
            for training in self._trained:
                if isinstance(training, KeywordTraining):
                    salience = training.salience(salience, places, words, features)
        return salience


def _unplaced(hierarchy: Hierarchy) -> Indices:
    """The places of the user's image classes that have looks and no parent."""
    own = [c.origin == USER and c.kind == "image" and bool(c.looks) for c in hierarchy.concepts]
    return np.flatnonzero(np.array(own, bool) & (hierarchy.kinds.sum(axis=1) == 1))


def _pruned(evidence: Evidence, rare: Indices) -> Evidence:
    """The embeddings' evidence, less its weakest `rare` tokens."""
    if evidence.embeddings is None:
        return evidence
    tokens = evidence.tokens.highest()
    weakest = rare[np.argsort(-tokens[rare], kind="stable")[MAX_TOKENS:]]
    tokens[weakest[tokens[weakest] < ALWAYS_KEPT]] = 0
    return replace(evidence, tokens=evidence.tokens.moved_to(tokens))


def _joined(
    tokens: Sequence[Tokens], regions: Sequence[RegionFeatures], embeddings: PhotoEmbeddings
) -> tuple[Tokens, RegionFeatures]:
    """The tokens and regions of a long image: each concept has the highest token of any part."""
    whole, kept = stitched(regions, embeddings)
    joined = Tokens(
        np.vstack([part.shares for part in tokens])[kept],
        np.vstack([part.regions for part in tokens])[kept],
        np.max([part.photo for part in tokens], axis=0),
        np.max([part.scenes for part in tokens], axis=0),
    )
    return joined.moved_to(np.max([part.highest() for part in tokens], axis=0)), whole
