"""Logistic regression with a prior, for the curves that turn evidence into a truth."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from petrilens.vision.regions.descriptors import Doubles
from petrilens.vision.sight import Floats

PRIOR_STRENGTH = 2.0


def fit_logistic(
    terms: Floats, targets: NDArray[np.bool_], prior_mean: Sequence[float]
) -> list[float]:
    """The coefficients under which sigmoid(terms @ coefficients) best predicts `targets`.

    `terms` is (samples, coefficients) and `targets` (samples,). Unlike a library's logistic
    regression it shrinks toward `prior_mean` and not toward 0, so that a handful of photos, or a
    single class, still give a sound curve.
    """
    rows = terms.astype(np.float64)

    def loss(coefficients: Doubles) -> tuple[float, Doubles]:
        logits, drift = rows @ coefficients, coefficients - prior_mean
        total = np.logaddexp(0, np.where(targets, -logits, logits)).sum()
        gradient = (expit(logits) - targets) @ rows + PRIOR_STRENGTH * drift
        return float(total + PRIOR_STRENGTH * drift @ drift / 2), gradient

    return [
        float(coefficient)
        for coefficient in minimize(loss, prior_mean, jac=True, method="L-BFGS-B").x
    ]
