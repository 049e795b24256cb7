"""Recognition in the default setting from what a training set taught."""

import io
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import expit, logit, softmax

from petrilens.inference.ontology.hierarchy import Hierarchy
from petrilens.inference.recognisers.context import Context
from petrilens.inference.recognisers.projections import (
    RegionProjection,
    centred,
    photo_feature_vector,
    rbf_kernel,
)
from petrilens.inference.recognisers.tokens import Curve, Tokens, column
from petrilens.kb.knowledge import Knowledge, Training, Value
from petrilens.vision.sight import DIMENSIONS, MODEL, Floats, Indices, RegionFeatures, unit

APPEARANCE = "appearance"
HAS_APPEARANCE = "has_appearance"
LOOK_IN = "#look@"
"""In a prototype's name, it stands between the label and the training set."""

UNPROVEN = (-0.5, 0.5, 0.0, 0.0)
"""The coefficients for a set that release 0.1.0 loaded: the mean of both log odds."""

LEAST_TOKEN = 1e-3
RANKED = 0.25
"""Up to this truth a learnt token needs no proof, as it only ranks photos below the cut-off."""

SUBJECT_EXPONENT = 2
RARITY_EXPONENT = 0.2
HALF_TRUSTED = 200
"""In salience, a set of so many photos weighs as much as the built-in evidence."""

FAMILIARITY_SLOPE = 100
RULED_OUT = 1e-3
"""Zero-shot scores rule a class out when they give it less than this share of its family's."""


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
        unproven = np.tile(np.array(UNPROVEN, np.float32), (len(values), 1))
        self._stack = self._arrays.get("stack", unproven)[self._rows]
        heads, self._families = hierarchy.widest(hierarchy.kinds)
        self._heads = heads[self._families[self._places]]
        self._lacking = hierarchy.kinds[self._places].sum(axis=0) == 0

    def _familiarity(self, photo: Floats) -> tuple[float, float]:
        """Two truths: that the photo could be of the training set, and that it is typical."""
        nearest = (self._anchors @ photo).max()
        bars = np.array([self._numbers["familiar"], self._numbers["typical"]])
        familiar, typical = expit(FAMILIARITY_SLOPE * (nearest - bars)).tolist()
        return familiar, typical

    def _not_ruled_out(self, shares: Floats, typical: float) -> Floats:
        """(regions, classes): near 0 where zero-shot scores rule a class out on an atypical photo.

        Without it, a set with cows and no zebras calls a zebra a cow.
        """
        own, family = shares[:, self._places], self._hierarchy.lift(shares, self._heads)
        objection = family * RULED_OUT / (RULED_OUT + own / (family + 1e-9))
        return np.asarray(1 - (1 - typical) * objection)

    def _weights(self, photo: Floats, familiar: float, typical: float) -> Floats:
        """(places,): the set's weight on each place, given the whole photo's zero-shot tokens.

        Where an odd photo is plainly of something that the set lacks, it keeps out of that family.
        """
        subject = (photo * self._lacking).argmax()
        certainty = (photo[subject] * self._lacking[subject]) ** SUBJECT_EXPONENT
        kin = self._families == self._families[subject]
        return np.asarray(familiar * (1 - (1 - typical) * certainty * kin), np.float32)

    def _blended(self, tokens: Floats, learnt: Floats, weights: Floats) -> Floats:
        """`tokens`, moved toward the (..., classes) `learnt` ones. No kind exceeds its class."""
        owner, kind = self._kinds
        limits = np.ones(tokens.shape, np.float32)
        np.minimum.at(limits.T, kind, learnt.T[owner])
        wanted = np.minimum(tokens, limits)
        wanted[..., self._places] = learnt
        return np.asarray(tokens + weights * (wanted - tokens), np.float32)

    def _stacked(
        self, tokens: Tokens, learnt: Floats, areas: Floats, weights: Floats, *, lowers: bool
    ) -> Floats:
        """(places,): the highest tokens, moved by as much as each class proved on held-out photos.

        `learnt` and `areas` are (classes,). The kinds of a class that is lowered fall with it.
        """
        before = tokens.highest()
        own, weights = before[self._places], weights[self._places] * self._truths
        terms = stack_terms(own, learnt, areas)
        shifts = weights * np.vecdot(terms, self._stack)
        moved = (
            own + expit(terms[:, 0] + (shifts if lowers else shifts.clip(0))) - expit(terms[:, 0])
        )
        after = before.copy()
        after[self._places] = 0
        least = 0 if lowers else weights * np.minimum(learnt, RANKED)
        np.maximum.at(after, self._places, moved.clip(least, 1))
        owner, kind = self._kinds
        lowered = (after[self._places] / own.clip(LEAST_TOKEN)).clip(0, 1)
        limits = np.where(own > LEAST_TOKEN, lowered, 1)[owner] * before[kind]
        untrained = ~np.isin(kind, self._places)
        np.minimum.at(after, kind[untrained], limits[untrained])
        return after

    @abstractmethod
    def corrected(self, tokens: Tokens, features: RegionFeatures) -> Tokens:
        """The zero-shot tokens, blended with those that this training set gives."""


class RegionTraining(Trained):
    """A training set with masks."""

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
        """(patches, classes): each class's share, less on a photo unlike the training set."""
        return self._familiarity(photo)[0] * self._first_pass(patches, descriptors, photo)

    def corrected(self, tokens: Tokens, features: RegionFeatures) -> Tokens:
        vectors = unit(features.vectors)
        familiar, typical = self._familiarity(vectors[0])
        shares = self._first_pass(vectors[1:], features.descriptors, vectors[0])
        if weight := self._numbers["context_weight"]:
            shares = with_context(shares, self._context.sums(features, shares), weight)
        shares *= self._not_ruled_out(tokens.shares, typical)
        sizes = column(features, "size")
        learnt = self._curve(shares, sizes, self._priors[self._rows])
        weights = self._weights(tokens.photo, familiar, typical)
        photo = self._blended(tokens.photo, learnt.max(axis=0), weights)
        photo[self._places] *= 1 - weights[self._places]
        located = Tokens(
            self._blended(tokens.shares, shares, weights),
            self._blended(tokens.regions, learnt, weights),
            photo,
            tokens.scenes,
        )
        areas = sizes[:, 0] @ shares
        return located.moved_to(
            self._stacked(tokens, learnt.max(axis=0), areas, weights, lowers=True)
        )


class KeywordTraining(Trained):
    """A training set with words for whole photos. Its prompts still say where a class lies.

    A word that a photo lacks says nothing of it, unless each photo has one word only.
    """

    def __init__(self, knowledge: Knowledge, hierarchy: Hierarchy, training: Training) -> None:
        super().__init__(knowledge, hierarchy, training)
        self._trust = training.photos / (training.photos + HALF_TRUSTED)
        self._landmarks = centred(self._arrays["landmarks"], self._arrays["centre"])

    def _learnt(self, vectors: Floats, sizes: Floats) -> Floats:
        centred_photo = centred(
            photo_feature_vector(vectors[0], vectors[1:], sizes[:, 0]), self._arrays["centre"]
        )
        sums = (
            self._vectors[:, :-DIMENSIONS] @ rbf_kernel(centred_photo, self._landmarks)
            + self._biases
        )
        similarity = self._vectors[:, -DIMENSIONS:] @ vectors[0]
        odds = keyword_terms(sums, similarity) @ self._arrays["factors"] + self._priors
        return np.asarray(expit(odds)[self._rows] * self._truths)

    def salience(
        self, salience: Floats, places: Indices, words: Sequence[str], features: RegionFeatures
    ) -> Floats:
        """`salience`, with each keyword's moved toward its own token, weighted by its rarity."""
        salience = salience.copy()
        vectors = unit(features.vectors)
        rarity = self._arrays["frequencies"][self._rows] ** -RARITY_EXPONENT
        learnt = self._learnt(vectors, column(features, "size")) * rarity
        best = self._best_by_place(learnt)
        weight = self._trust * self._familiarity(vectors[0])[0]
        for number, (place, word) in enumerate(zip(places, words, strict=True)):
            if place in self._places:
                own = learnt[self._labels[word]] if word in self._labels else best[place]
                salience[number] = salience[number] ** (1 - weight) * own**weight
        return salience

    def _best_by_place(self, learnt: Floats) -> Floats:
        best = np.zeros(len(self._hierarchy.places), np.float32)
        np.maximum.at(best, self._places, learnt)
        return best

    def corrected(self, tokens: Tokens, features: RegionFeatures) -> Tokens:
        vectors = unit(features.vectors)
        familiar, typical = self._familiarity(vectors[0])
        learnt = self._learnt(vectors, column(features, "size"))
        learnt *= self._not_ruled_out(tokens.shares, typical).min(axis=0)
        weights = self._weights(tokens.photo, familiar, typical)
        lowers = bool(self._numbers.get("exclusive"))
        return tokens.moved_to(
            self._stacked(tokens, learnt, np.ones_like(learnt), weights, lowers=lowers)
        )


def with_context(first_pass: Floats, sub_trees: Floats, weight: float) -> Floats:
    """(regions, classes): the shares after the spatial sub-trees are added to the logarithm of Z.

    So context tips a balance, and creates no class.
    """
    shares = first_pass * np.exp(weight * sub_trees)
    total = np.maximum(shares.sum(axis=1, keepdims=True), 1e-12)
    return np.asarray(shares * first_pass.sum(axis=1, keepdims=True) / total)


def stack_terms(built_in: Floats, learnt: Floats, areas: Floats) -> Floats:
    """(..., 4): the log odds of the built-in and the learnt token, the log of the area, and 1."""
    odds = (logit(one.clip(LEAST_TOKEN, 1 - LEAST_TOKEN)) for one in (built_in, learnt))
    return np.stack([*odds, np.log(areas + LEAST_TOKEN), np.ones_like(areas)], axis=-1)


def keyword_terms(sums: Floats, similarity: Floats) -> Floats:
    """(..., 3): what a keyword's token is calibrated on: log Z, Z and the zero-shot cosine."""
    return np.stack([np.log(np.maximum(sums, 0) + 0.02), sums, similarity], axis=-1)


def _prototypes(knowledge: Knowledge, training: Training) -> list[Value]:
    return [v for v in knowledge.of(Value) if v.origin == training.origin and v.vector]


def trained_recognisers(knowledge: Knowledge, hierarchy: Hierarchy) -> list[Trained]:
    """A recogniser for each training set of the default setting that still has a class."""
    kinds: Mapping[bool, type[Trained]] = {True: RegionTraining, False: KeywordTraining}
    recognisers = [
        kinds["context_weight" in dict(training.calibration)](knowledge, hierarchy, training)
        for training in knowledge.of(Training)
        if training.setting == "default" and training.model == MODEL
    ]
    return [recogniser for recogniser in recognisers if recogniser.classes]
