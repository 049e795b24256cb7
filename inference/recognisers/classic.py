"""The paper's fuzzy recognition: from a region's 16 descriptors to its class."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from petrilens.inference.findings import Step
from petrilens.inference.net.petri import Net, Transition
from petrilens.inference.recognisers.context import Context
from petrilens.kb.knowledge import Knowledge, Training, Value
from petrilens.vision.sight import DESCRIPTORS, Floats, Indices, RegionFeatures

FIRST_LOGIT_SCALE = "first_sharpness"
LOGIT_SCALE = "sharpness"
CONTEXT_WEIGHT = "context_weight"
"""The names of the numbers in a classic training's calibration."""

DEFAULT_LOGIT_SCALE = 4.0

HALF_DISTANCE = 3.0
"""The distance from a level's centre, in spreads, at which its token has fallen to 1/2."""


def attribute(descriptor: str) -> str:
    """The relation between a class and its values of this descriptor."""
    return f"has_{descriptor}"


def nearest_level(measured: Floats, levels: Sequence[Value]) -> Indices:
    """The index in `levels` of the centre that is nearest to each measured value."""
    centres = np.array([level.centre for level in levels])
    return np.asarray(np.abs(measured[:, None] - centres).argmin(axis=1))


def inverse_distance(measured: Floats, level: Value) -> Floats:
    """The token on a level: an inverse of the distance that is 1 at the level's centre."""
    distance = np.abs(measured - level.centre) / max(level.spread, 1e-12)
    return np.asarray(1 / (1 + distance / HALF_DISTANCE))


def calibrate(sums: Floats, logit_scale: float) -> Floats:
    """(regions, classes): the softmax of each region's Z, whose tokens add up to 1."""
    return np.asarray(softmax(logit_scale * sums, axis=1), dtype=np.float32)


class Recognition:
    """The inverse net of one training set, whose arcs run from values to classes.

    Whatever was deleted from the knowledge is simply not in the net: a descriptor marks the
    nearest level that is left, and a class with no value left is not recognised.
    """

    def __init__(self, knowledge: Knowledge, training: Training) -> None:
        values = {
            value.name: value
            for value in knowledge.of(Value)
            if value.origin == training.origin and value.descriptor in DESCRIPTORS
        }
        transitions = [
            Transition((r.subject,), r.relation, (r.object,), r.truth)
            for r in knowledge.relations(*map(attribute, DESCRIPTORS))
            if r.object in values
        ]
        self.classes = tuple(sorted({transition.inputs[0] for transition in transitions}))
        self.net = Net([*self.classes, *values], transitions).inverse()
        self.context = Context(knowledge, training.origin, self.classes)
        self._levels = [[v for v in values.values() if v.descriptor == d] for d in DESCRIPTORS]
        self._calibration = dict(training.calibration)

    def marking(self, descriptors: Floats) -> Floats:
        """(regions, places): one weighted token for each descriptor, on the place of its value."""
        marking = np.zeros((len(descriptors), len(self.net.places)), dtype=np.float32)
        for measured, levels in zip(descriptors.T, self._levels, strict=True):
            if levels:
                nearest = nearest_level(measured, levels)
                for number in np.unique(nearest).tolist():
                    level, rows = levels[number], nearest == number
                    token = inverse_distance(measured[rows], level)
                    marking[rows, self.net.index[level.name]] = level.weight * token
        return marking

    def first_sums(self, descriptors: Floats) -> Floats:
        """(regions, classes): Z, from the recognition trees of the descriptors alone."""
        return self.net.tree_sums(self.marking(descriptors))[:, : len(self.classes)]

    def sums(self, features: RegionFeatures) -> Floats:
        """(regions, classes): Z, with the spatial sub-trees that the other regions root."""
        sums = self.first_sums(features.descriptors)
        if weight := self._calibration.get(CONTEXT_WEIGHT, 0.0):
            first_pass = calibrate(
                sums, self._calibration.get(FIRST_LOGIT_SCALE, DEFAULT_LOGIT_SCALE)
            )
            sums = sums + weight * self.context.sums(features, first_pass)
        return sums

    def tokens(self, features: RegionFeatures) -> Floats:
        """(regions, classes): the calibrated tokens."""
        return calibrate(
            self.sums(features), self._calibration.get(LOGIT_SCALE, DEFAULT_LOGIT_SCALE)
        )

    def firings(self, features: RegionFeatures, region: int, concept: str) -> list[Step]:
        """The firings from a region's values that add to the Z of `concept`, largest first."""
        marking = self.marking(features.descriptors[[region]])[0].tolist()
        steps = [
            Step(t.inputs, t.relation, concept, token * t.truth, (token,), t.truth, region)
            for t in self.net.transitions
            if t.outputs == (concept,) and (token := marking[self.net.index[t.inputs[0]]]) > 0
        ]
        return sorted(steps, key=lambda step: -step.truth)


class ClassicRecogniser:
    """All classic trainings together. A class that several know gets its highest token."""

    def __init__(self, knowledge: Knowledge) -> None:
        trainings = [t for t in knowledge.of(Training) if t.setting == "classic"]
        self._recognitions = [r for t in trainings if (r := Recognition(knowledge, t)).classes]
        self.classes = tuple(sorted({name for r in self._recognitions for name in r.classes}))
        self._columns = [[self.classes.index(c) for c in r.classes] for r in self._recognitions]

    def __bool__(self) -> bool:
        return bool(self.classes)

    def tokens(self, features: RegionFeatures) -> Floats:
        """(regions, classes): calibrated tokens, in the order of their Z."""
        tokens = np.zeros((len(features.descriptors), len(self.classes)), dtype=np.float32)
        for recognition, columns in zip(self._recognitions, self._columns, strict=True):
            tokens[:, columns] = np.maximum(tokens[:, columns], recognition.tokens(features))
        return tokens

    def firings(self, features: RegionFeatures, region: int, concept: str) -> list[Step]:
        """The firings from a region's values to `concept`, in the training that is surest of it."""
        knowing = [r for r in self._recognitions if concept in r.classes]
        if not knowing:
            return []
        tokens = [r.tokens(features)[region, r.classes.index(concept)] for r in knowing]
        return knowing[np.argmax(tokens)].firings(features, region, concept)
