"""Fitting the calibrators that all concepts share, and each labelled concept's offset."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from petrilens.inference.recognisers.calibration import Calibrator
from petrilens.vision.regions.descriptors import Doubles
from petrilens.vision.sight import Flags, Floats, Indices

WEIGHT_DECAY = 10.0
ITERATIONS = 150

OFFSET_PRIOR = 1.5
"""The precision of the normal prior that pulls each offset toward 0."""

LEAST_EXAMPLES = 4
"""A concept with fewer positive photos gets no offset."""


@dataclass(frozen=True, eq=False)
class Pairs:
    """Labelled pairs of a photo and a concept: `features` is (pairs, features), the rest (pairs,).

    A target is 1 where the photo shows the concept, and 0 where it does not.
    """

    features: Floats
    targets: Floats
    weights: Floats
    photos: Indices
    places: Indices

    @classmethod
    def joined(cls, many: list[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(one).values() for one in many), strict=True)))

    def only(self, chosen: Flags) -> Self:
        return type(self)(*(column[chosen] for column in vars(self).values()))


def fit_calibrator(pairs: Pairs, units: int) -> Calibrator:
    """The calibrator with so many hidden `units` that best predicts the targets, by L-BFGS."""
    mean, spread = pairs.features.mean(axis=0), pairs.features.std(axis=0) + 1e-6
    rows = (pairs.features - mean) / spread
    width = rows.shape[1]
    ends = np.cumsum([width, 1, width * units, units])

    def unflattened(numbers: Doubles) -> Calibrator:
        linear, bias, hidden, hidden_bias, output = np.split(numbers.astype(np.float32), ends)
        return Calibrator(linear, bias, hidden.reshape(width, units), hidden_bias, output)

    decay = np.full(ends[-1] + units, WEIGHT_DECAY)
    decay[: ends[1]] /= 10

    def loss(numbers: Doubles) -> tuple[float, Doubles]:
        model = unflattened(numbers)
        hidden = np.tanh(rows @ model.hidden + model.hidden_bias)
        odds = rows @ model.linear + hidden @ model.output + model.bias
        entropy = np.logaddexp(0, odds) - pairs.targets * odds
        errors = pairs.weights * (expit(odds) - pairs.targets)
        back = errors[:, None] * model.output * (1 - hidden * hidden)
        parts = errors @ rows, errors.sum(), rows.T @ back, back.sum(axis=0), errors @ hidden
        gradient = np.concatenate([np.ravel(part) for part in parts]) + decay * numbers
        total = (pairs.weights * entropy).sum(dtype=np.float64) + decay @ numbers**2 / 2
        return float(total), gradient

    start = np.random.default_rng(0).normal(0, 0.2, len(decay))
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": ITERATIONS})
    model = unflattened(best.x)
    # The standardisation is folded into the weights.
    linear, hidden = model.linear / spread, model.hidden / spread[:, None]
    return Calibrator(
        linear, model.bias - mean @ linear, hidden, model.hidden_bias - mean @ hidden, model.output
    )


def fit_offsets(pairs: Pairs, calibrator: Calibrator, places: int) -> Doubles:
    """(places,): what each concept adds to the calibrator's log odds, by Newton's method."""
    odds, offsets = calibrator(pairs.features), np.zeros(places)

    def summed(values: Floats | Flags) -> Doubles:
        return np.bincount(pairs.places, values, places).astype(np.float64)

    for _ in range(8):
        truths = expit(odds + offsets[pairs.places])
        slope = summed(pairs.weights * (truths - pairs.targets)) + OFFSET_PRIOR * offsets
        offsets -= slope / (summed(pairs.weights * truths * (1 - truths)) + OFFSET_PRIOR)
    return np.where(summed(pairs.targets == 1) >= LEAST_EXAMPLES, offsets, 0)
