"""Fitting the few numbers that turn the classic sums Z into tokens that mean something."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from petrilens.inference.net.petri import Indices
from petrilens.inference.recognisers.classic import (
    CONTEXT_WEIGHT,
    DEFAULT_LOGIT_SCALE,
    FIRST_LOGIT_SCALE,
    LOGIT_SCALE,
    Recognition,
    calibrate,
)
from petrilens.loader.training.spatial import LabelledRegions
from petrilens.vision.regions.descriptors import Doubles
from petrilens.vision.sight import Floats

LEAST_LOGIT_SCALE = 0.1
PRIOR_SPREAD = 4.0
"""How far a handful of regions may pull a fitted number from its usual value."""


@dataclass(frozen=True)
class Trial:
    """A net, and labelled photos that it did not learn from."""

    recognition: Recognition
    photos: Sequence[LabelledRegions]

    @cached_property
    def answers(self) -> Indices:
        """Each region's class, or −1 where it has none that the net knows."""
        index = {name: i for i, name in enumerate(self.recognition.classes)}
        return np.array([index.get(c or "", -1) for _, classes in self.photos for c in classes])

    @cached_property
    def first_sums(self) -> Floats:
        descriptors = np.concatenate([features.descriptors for features, _ in self.photos])
        return self.recognition.first_sums(descriptors)

    def context_sums(self, first_logit_scale: float) -> Floats:
        photo_features = [features for features, _ in self.photos]
        ends = np.cumsum([len(features.descriptors) for features in photo_features])
        first_passes = np.split(calibrate(self.first_sums, first_logit_scale), ends[:-1])
        return np.concatenate(
            list(map(self.recognition.context.sums, photo_features, first_passes, strict=True))
        )


def fit_calibration(trials: Sequence[Trial]) -> tuple[tuple[str, float], ...]:
    """The sharpness of both passes, and the weight of the spatial sub-trees in Z."""
    (first,) = _most_likely(trials, [[trial.first_sums] for trial in trials], [DEFAULT_LOGIT_SCALE])
    terms = [[trial.first_sums, trial.context_sums(first)] for trial in trials]
    logit_scale, context = _most_likely(trials, terms, [first, 0.0])
    return (
        (CONTEXT_WEIGHT, context / logit_scale),
        (FIRST_LOGIT_SCALE, first),
        (LOGIT_SCALE, logit_scale),
    )


def _most_likely(
    trials: Sequence[Trial], terms: Sequence[Sequence[Floats]], usual: Sequence[float]
) -> list[float]:
    """The factor of each term of Z under which the right classes get the most likely tokens."""
    cases = [
        (np.stack(of_trial, axis=-1)[trial.answers >= 0], trial.answers[trial.answers >= 0])
        for trial, of_trial in zip(trials, terms, strict=True)
    ]

    def loss(factors: Doubles) -> tuple[float, Doubles]:
        gradient = (factors - usual) / PRIOR_SPREAD**2
        total = float(gradient @ (factors - usual)) / 2
        for sums, answers in cases:
            right = np.arange(len(answers)), answers
            logs = log_softmax(sums @ factors, axis=1)
            total -= logs[right].sum()
            gradient += np.einsum("rc,rct->t", np.exp(logs), sums) - sums[right].sum(axis=0)
        return total, gradient

    bounds = [(LEAST_LOGIT_SCALE, None), (0, None)][: len(usual)]
    return [float(factor) for factor in minimize(loss, usual, jac=True, bounds=bounds).x]
