"""Fitting the curve that turns evidence into a truth."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from petrilens.vision.regions.descriptors import Doubles
from petrilens.vision.sight import Floats

PRIOR_STRENGTH = 2.0


def fit_factors(terms: Floats, right: NDArray[np.bool_], usual: Sequence[float]) -> list[float]:
    """The factors under which sigmoid(terms @ factors) best predicts `right`.

    Unlike a library's logistic regression it shrinks toward `usual` and not toward 0, so that a
    handful of photos, or a single class, still give a sound curve.
    """
    rows = terms.astype(np.float64)

    def loss(factors: Doubles) -> tuple[float, Doubles]:
        odds, drift = rows @ factors, factors - usual
        total = np.logaddexp(0, np.where(right, -odds, odds)).sum()
        gradient = (expit(odds) - right) @ rows + PRIOR_STRENGTH * drift
        return float(total + PRIOR_STRENGTH * drift @ drift / 2), gradient

    return [float(factor) for factor in minimize(loss, usual, jac=True, method="L-BFGS-B").x]
