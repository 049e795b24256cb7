"""Quantising a descriptor: a mixture of Gaussians fitted by EM, one level for each component.

Cross-validation needs some thousand fits for each training. They run on a histogram of the
descriptor and on all folds at once, which scikit-learn's GaussianMixture cannot do.
"""

from dataclasses import dataclass

import numpy as np

from petrilens.vision.regions.descriptors import Doubles

MIN_LEVELS, MAX_LEVELS = 3, 10
"""The range that the paper got. One level may fit a descriptor best, yet tells no class apart."""

FOLDS = 5
BINS = 96
ITERATIONS = 30
OUTLIERS = 0.002
"""This share of the values at either end is clipped, so that it cannot stretch the histogram."""


@dataclass(frozen=True, eq=False)
class _Mixtures:
    """Several Gaussian mixtures. Each array is (mixtures, components, 1)."""

    weights: Doubles
    centre: Doubles
    variance: Doubles

    def densities(self, points: Doubles) -> Doubles:
        """Each weighted density as (mixtures, components, points), up to a factor and never 0."""
        exponent = np.maximum((points - self.centre) ** 2 * (-0.5 / self.variance), -60)
        return np.asarray(self.weights / np.sqrt(self.variance) * np.exp(exponent))


def fit_levels(values: Doubles) -> list[tuple[float, float]]:
    """The mean and standard deviation of each level of `values` (regions,), in rising order."""
    low, high = np.quantile(values, [OUTLIERS, 1 - OUTLIERS], method="nearest")
    if low == high:
        return [(float(low), 1.0)]
    points, counts = _histograms((values.clip(low, high) - low) / (high - low))
    fitted = _fit(points, counts.sum(axis=0, keepdims=True), _choose_count(points, counts))
    centres = low + (high - low) * fitted.centre.ravel()
    spreads = (high - low) * np.sqrt(fitted.variance.ravel())
    return sorted(zip(centres.tolist(), spreads.tolist(), strict=True))


def _histograms(values: Doubles) -> tuple[Doubles, Doubles]:
    """The mean of each bin that is not empty (bins,), and the counts (folds, bins).

    The values lie in 0..1.
    """
    _, bins = np.unique(np.rint(values * BINS), return_inverse=True)
    folds = np.random.default_rng(0).permutation(len(values)) % FOLDS
    counts = np.zeros((folds.max() + 1, bins.max() + 1))
    np.add.at(counts, (folds, bins), 1)
    return np.bincount(bins, values) / counts.sum(axis=0), counts


def _choose_count(points: Doubles, counts: Doubles) -> int:
    """The fewest levels that fit the left-out folds within one standard error of the best."""

    def likelihoods(levels: int) -> Doubles:
        fitted = _fit(points, counts.sum(axis=0) - counts, levels)
        return np.asarray((counts * np.log(fitted.densities(points).sum(axis=1))).sum(axis=1))

    most = min(MAX_LEVELS, len(points))
    candidates = range(min(MIN_LEVELS, most), most + 1)
    scores = np.array([likelihoods(levels) for levels in candidates])
    loss = scores[scores.sum(axis=1).argmax()] - scores
    error = loss.std(axis=1, ddof=1) / np.sqrt(len(counts))
    return candidates[int(np.argmax(loss.mean(axis=1) <= error))]


def _fit(points: Doubles, counts: Doubles, levels: int) -> _Mixtures:
    """A mixture for each row of `counts` (mixtures, bins), by EM.

    It starts from equal slices of the histogram's cube root. That is how an optimal quantiser
    spaces its levels, and it gives a small cluster its own.
    """
    mass = np.cbrt(counts)[:, None]
    mass /= mass.sum(axis=2, keepdims=True)
    ends = np.cumsum(mass, axis=2)
    edges = np.linspace(0, 1, levels + 1)[:, None]
    overlap = np.maximum(np.minimum(ends, edges[1:]) - np.maximum(ends - mass, edges[:-1]), 0)
    fitted = _maximise(points, overlap)
    for _ in range(ITERATIONS):
        densities = fitted.densities(points)
        fitted = _maximise(points, densities * (counts / densities.sum(axis=1))[:, None])
    return fitted


def _maximise(points: Doubles, mass: Doubles) -> _Mixtures:
    """The M step. A component is never narrower than a bin, or it would collapse onto one."""
    total = mass.sum(axis=2, keepdims=True) + 1e-12
    centre = mass @ points[:, None] / total
    variance = mass @ points[:, None] ** 2 / total - centre**2
    return _Mixtures(total / total.sum(axis=1, keepdims=True), centre, variance.clip(BINS**-2))
