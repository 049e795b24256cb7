"""Calibration of the classic setting: the numbers that turn the sums Z into probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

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
from petrilens.vision.sight import Floats, Indices

MIN_LOGIT_SCALE = 0.1
PRIOR_STD = 4.0
"""Of the Gaussian prior, which keeps a handful of regions from pulling a coefficient far."""


@dataclass(frozen=True)
class ValidationFold:
    """A recogniser, and labelled photos that it was not trained on."""

    recognition: Recognition
    photos: Sequence[LabelledRegions]

    @cached_property
    def labels(self) -> Indices:
        """Each region's class as an index, (regions,), or −1 where the net does not know it."""
        index = {name: i for i, name in enumerate(self.recognition.classes)}
        return np.array([index.get(c or "", -1) for _, classes in self.photos for c in classes])

    @cached_property
    def first_sums(self) -> Floats:
        """Z from the descriptors alone, as (regions, classes)."""
        descriptors = np.concatenate([features.descriptors for features, _ in self.photos])
        return self.recognition.first_sums(descriptors)

    def context_sums(self, first_logit_scale: float) -> Floats:
        """What the spatial sub-trees add to Z before they are weighted, as (regions, classes)."""
        photo_features = [features for features, _ in self.photos]
        ends = np.cumsum([len(features.descriptors) for features in photo_features])
        first_passes = np.split(calibrate(self.first_sums, first_logit_scale), ends[:-1])
        return np.concatenate(
            list(map(self.recognition.context.sums, photo_features, first_passes, strict=True))
        )


def fit_calibration(folds: Sequence[ValidationFold]) -> tuple[tuple[str, float], ...]:
    """The logit scale of each pass, and the weight of the spatial sub-trees in Z, by name."""
    (first,) = _fit_coefficients(
        folds, [[fold.first_sums] for fold in folds], [DEFAULT_LOGIT_SCALE]
    )
    terms = [[fold.first_sums, fold.context_sums(first)] for fold in folds]
    logit_scale, context = _fit_coefficients(folds, terms, [first, 0.0])
    return (
        (CONTEXT_WEIGHT, context / logit_scale),
        (FIRST_LOGIT_SCALE, first),
        (LOGIT_SCALE, logit_scale),
    )


def _fit_coefficients(
    folds: Sequence[ValidationFold], terms: Sequence[Sequence[Floats]], prior_mean: Sequence[float]
) -> list[float]:
    """The coefficient of each term of Z that makes the true classes most likely under softmax.

    `terms` holds, for each fold, one (regions, classes) array for each coefficient.
    """
    cases = [
        (np.stack(of_fold, axis=-1)[fold.labels >= 0], fold.labels[fold.labels >= 0])
        for fold, of_fold in zip(folds, terms, strict=True)
    ]

    def loss(coefficients: Doubles) -> tuple[float, Doubles]:
        gradient = (coefficients - prior_mean) / PRIOR_STD**2
        total = float(gradient @ (coefficients - prior_mean)) / 2
        for sums, labels in cases:
            correct = np.arange(len(labels)), labels
            logs = log_softmax(sums @ coefficients, axis=1)
            total -= logs[correct].sum()
            gradient += np.einsum("rc,rct->t", np.exp(logs), sums) - sums[correct].sum(axis=0)
        return total, gradient

    bounds = [(MIN_LOGIT_SCALE, None), (0, None)][: len(prior_mean)]
    return [
        float(coefficient) for coefficient in minimize(loss, prior_mean, jac=True, bounds=bounds).x
    ]
