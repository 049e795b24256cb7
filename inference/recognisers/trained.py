"""Recognition in the default setting from what a training set taught."""

import io
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import expit, softmax

from petrilens.inference.net.petri import Indices
from petrilens.inference.ontology.hierarchy import Hierarchy
from petrilens.inference.recognisers.context import Context
from petrilens.inference.recognisers.projections import (
    RegionProjection,
    centred,
    nearness,
    overview,
)
from petrilens.inference.recognisers.tokens import Curve, Tokens, column
from petrilens.kb.knowledge import Knowledge, Training, Value
from petrilens.vision.sight import DIMENSIONS, Floats, RegionFeatures, unit
from petrilens.vision.siglip.checkpoint import MODEL

APPEARANCE = "appearance"
HAS_APPEARANCE = "has_appearance"
LOOK_IN = "#look@"
"""In a prototype's name, it stands between the label and the training set."""

PLAIN = 2
RARE_TELLS = 0.2
FAMILIARITY_SLOPE = 100
RULED_OUT = 1e-3
"""Words rule a class out when they give it less than this share of its family's."""


class Trained(ABC):
    """The prototypes of one training set. It speaks only for photos like those that it saw.

    A prototype whose `has_appearance` was deleted, or that stands for the unlabelled background,
    still competes, but its token reaches no class.
    """

    def __init__(self, knowledge: Knowledge, hierarchy: Hierarchy, training: Training) -> None:
        self._hierarchy = hierarchy
        self._numbers = dict(training.calibration)
        with np.load(io.BytesIO(training.arrays)) as arrays:
            self._arrays = {name: array.astype(np.float32) for name, array in arrays.items()}
        self._anchors = unit(self._arrays["anchors"])
        values = _prototypes(knowledge, training)
        self._vectors = np.array([np.frombuffer(v.vector, np.float32) for v in values])
        self._biases = np.array([value.centre for value in values], np.float32)
        self._priors = np.array([value.weight for value in values], np.float32)
        row_of = {value.name: row for row, value in enumerate(values)}
        arcs = [
            relation
            for relation in knowledge.relations(HAS_APPEARANCE)
            if relation.object in row_of and relation.subject in hierarchy.index
        ]
        self.classes = [arc.subject for arc in arcs]
        self._labels = {arc.object.partition(LOOK_IN)[0]: i for i, arc in enumerate(arcs)}
        self._rows = np.array([row_of[arc.object] for arc in arcs], np.intp)
        self._truths = np.array([arc.truth for arc in arcs], np.float32)
        self._places = np.array([hierarchy.index[name] for name in self.classes], np.intp)
        self._kinds = hierarchy.kinds_of[self._places].tocoo().coords
        heads, self._families = hierarchy.widest(hierarchy.kinds)
        self._heads = heads[self._families[self._places]]
        self._lacking = hierarchy.kinds[self._places].sum(axis=0) == 0

    def _familiarity(self, photo: Floats) -> tuple[float, float]:
        """Whether the photo could be of the training set, and whether it is typical of it."""
        nearest = (self._anchors @ photo).max()
        bars = np.array([self._numbers["familiar"], self._numbers["typical"]])
        familiar, typical = expit(FAMILIARITY_SLOPE * (nearest - bars)).tolist()
        return familiar, typical

    def _not_ruled_out(self, shares: Floats, typical: float) -> Floats:
        """A set with cows and no zebras calls a zebra a cow. On an odd photo, words may object."""
        own, family = shares[:, self._places], self._hierarchy.lift(shares, self._heads)
        objection = family * RULED_OUT / (RULED_OUT + own / (family + 1e-9))
        return np.asarray(1 - (1 - typical) * objection)

    def _say(self, photo: Floats, familiar: float, typical: float) -> Floats:
        """The set's weight on each place, given the tokens that words put on the whole photo.

        Where an odd photo is plainly of something that the set lacks, it keeps out of that family.
        """
        subject = (photo * self._lacking).argmax()
        plain = (photo[subject] * self._lacking[subject]) ** PLAIN
        kin = self._families == self._families[subject]
        return np.asarray(familiar * (1 - (1 - typical) * plain * kin), np.float32)

    def _overrule(self, tokens: Floats, learnt: Floats, say: Floats) -> None:
        """Put the learnt tokens on the classes. No kind of a class may then exceed it."""
        owner, kind = self._kinds
        limits = np.ones(tokens.shape, np.float32)
        np.minimum.at(limits.T, kind, learnt.T[owner])
        wanted = np.minimum(tokens, limits)
        wanted[..., self._places] = learnt
        tokens += say * (wanted - tokens)

    @abstractmethod
    def apply(self, tokens: Tokens, features: RegionFeatures) -> None:
        """Correct the tokens that words gave."""


class RegionTraining(Trained):
    """Learnt from masks."""

    def __init__(self, knowledge: Knowledge, hierarchy: Hierarchy, training: Training) -> None:
        super().__init__(knowledge, hierarchy, training)
        self._projection = RegionProjection(
            *(self._arrays[name] for name in RegionProjection.__annotations__)
        )
        self._context = Context(knowledge, training.origin, self.classes)
        self._curve = Curve(*(self._numbers[name] for name in Curve.__annotations__))

    def _first_pass(self, vectors: Floats, descriptors: Floats, photo: Floats) -> Floats:
        sums = self._projection(vectors, descriptors, photo) @ self._vectors.T + self._biases
        return np.asarray(softmax(sums, axis=1)[:, self._rows] * self._truths)

    def patch_scores(self, patches: Floats, descriptors: Floats, photo: Floats) -> Floats:
        return self._familiarity(photo)[0] * self._first_pass(patches, descriptors, photo)

    def apply(self, tokens: Tokens, features: RegionFeatures) -> None:
        vectors = unit(features.vectors)
        familiar, typical = self._familiarity(vectors[0])
        shares = self._first_pass(vectors[1:], features.descriptors, vectors[0])
        if weight := self._numbers["context_weight"]:
            shares = with_context(shares, self._context.sums(features, shares), weight)
        shares *= self._not_ruled_out(tokens.shares, typical)
        learnt = self._curve(shares, column(features, "size"), self._priors[self._rows])
        say = self._say(tokens.photo, familiar, typical)
        self._overrule(tokens.shares, shares, say)
        self._overrule(tokens.regions, learnt, say)
        self._overrule(tokens.photo, learnt.max(axis=0), say)
        tokens.photo[self._places] *= 1 - say[self._places]


class KeywordTraining(Trained):
    """Learnt from words for whole photos. Where a class lies is still left to its looks."""

    def __init__(self, knowledge: Knowledge, hierarchy: Hierarchy, training: Training) -> None:
        super().__init__(knowledge, hierarchy, training)
        self._landmarks = centred(self._arrays["landmarks"], self._arrays["centre"])

    def _learnt(self, vectors: Floats, sizes: Floats) -> Floats:
        seen = centred(overview(vectors[0], vectors[1:], sizes[:, 0]), self._arrays["centre"])
        sums = self._vectors[:, :-DIMENSIONS] @ nearness(seen, self._landmarks) + self._biases
        similarity = self._vectors[:, -DIMENSIONS:] @ vectors[0]
        odds = keyword_terms(sums, similarity) @ self._arrays["factors"] + self._priors
        return np.asarray(expit(odds)[self._rows] * self._truths)

    def weigh(
        self, salience: Floats, places: Indices, words: Sequence[str], features: RegionFeatures
    ) -> None:
        """A keyword tells by its own token, not by its kinds', and the more the rarer it is."""
        vectors = unit(features.vectors)
        rarity = self._arrays["frequencies"][self._rows] ** -RARE_TELLS
        learnt = self._learnt(vectors, column(features, "size")) * rarity
        best = self._best_by_place(learnt)
        familiar, _ = self._familiarity(vectors[0])
        for number, (place, word) in enumerate(zip(places, words, strict=True)):
            if place in self._places:
                own = learnt[self._labels[word]] if word in self._labels else best[place]
                salience[number] += familiar * (own - salience[number])

    def _best_by_place(self, learnt: Floats) -> Floats:
        best = np.zeros(len(self._hierarchy.places), np.float32)
        np.maximum.at(best, self._places, learnt)
        return best

    def apply(self, tokens: Tokens, features: RegionFeatures) -> None:
        vectors = unit(features.vectors)
        familiar, typical = self._familiarity(vectors[0])
        learnt = self._best_by_place(self._learnt(vectors, column(features, "size")))[self._places]
        learnt *= self._not_ruled_out(tokens.shares, typical).min(axis=0)
        best = np.maximum(tokens.regions.max(axis=0), 1e-9)
        lowered = best.copy()
        say = self._say(tokens.photo, familiar, typical)
        self._overrule(lowered, learnt, say)
        tokens.regions[:] *= np.minimum(lowered / best, 1)
        self._overrule(tokens.photo, learnt, say)


def with_context(first_pass: Floats, sub_trees: Floats, weight: float) -> Floats:
    """The spatial sub-trees add to the logarithm of Z: they tip a balance and create no class."""
    shares = first_pass * np.exp(weight * sub_trees)
    total = np.maximum(shares.sum(axis=1, keepdims=True), 1e-12)
    return np.asarray(shares * first_pass.sum(axis=1, keepdims=True) / total)


def keyword_terms(sums: Floats, similarity: Floats) -> Floats:
    """What a keyword's token is calibrated on: its Z, and the photo's likeness to the word."""
    return np.stack([np.log(np.maximum(sums, 0) + 0.02), sums, similarity], axis=-1)


def _prototypes(knowledge: Knowledge, training: Training) -> list[Value]:
    return [v for v in knowledge.of(Value) if v.origin == training.origin and v.vector]


def trained_recognisers(knowledge: Knowledge, hierarchy: Hierarchy) -> list[Trained]:
    """One for each training set that was seen by the current model and still has a class."""
    kinds: Mapping[bool, type[Trained]] = {True: RegionTraining, False: KeywordTraining}
    recognisers = [
        kinds["context_weight" in dict(training.calibration)](knowledge, hierarchy, training)
        for training in knowledge.of(Training)
        if training.setting == "default" and training.model == MODEL
    ]
    return [recogniser for recogniser in recognisers if recogniser.classes]
