"""The paper's statistics of one descriptor: P(value | class), and the QDA and IDF weights."""

import numpy as np
from sklearn.naive_bayes import GaussianNB

from petrilens.vision.regions.descriptors import Doubles
from petrilens.vision.sight import Indices

MIN_PROBABILITY = 0.05
"""A class has no arc to a value that it takes less often than this."""

MIN_WEIGHT = 0.01
"""So that a descriptor still counts where there are too few regions to judge any of them."""


def count_values(classes: Indices, levels: Indices, shape: tuple[int, int]) -> Doubles:
    """How many regions of each class have each value, as (classes, levels).

    `classes` and `levels` are indices, each (regions,).
    """
    counts = np.zeros(shape)
    np.add.at(counts, (classes, levels), 1)
    return counts


def value_truths(counts: Doubles) -> Doubles:
    """P(value | class) after the 0.05 rule, from one class's `counts`. Both are (levels,).

    A rare value's mass is shared equally by the nearest common value on each side of it.
    """
    shares = counts / counts.sum()
    truths = np.where(shares >= MIN_PROBABILITY, shares, 0)
    common = np.flatnonzero(truths)
    for rare in np.flatnonzero(shares < MIN_PROBABILITY):
        nearest = [*common[common < rare][-1:], *common[common > rare][:1]]
        truths[nearest] += shares[rare] / len(nearest)
    return truths


def qda_weight(measured: Doubles, classes: Indices) -> float:
    """How well quadratic discriminant analysis of this descriptor alone tells the classes apart.

    It is the mean accuracy over the classes, less that of a guess. In one dimension QDA is
    Gaussian naive Bayes, whose implementation also takes a class that has a single region.
    """
    sizes = np.bincount(classes)
    if len(sizes) == 1 or measured.min() == measured.max():
        return MIN_WEIGHT
    qda = GaussianNB(priors=np.full(len(sizes), 1 / len(sizes)), var_smoothing=1e-3)
    correct = qda.fit(measured[:, None], classes).predict(measured[:, None]) == classes
    accuracy = float(np.mean(np.bincount(classes, correct) / sizes))
    return max(accuracy - 1 / len(sizes), MIN_WEIGHT)


def idf_weights(regions: Doubles) -> Doubles:
    """The inverse document frequency of each value, from its number of `regions` (levels,)."""
    return np.asarray(np.log1p(regions.sum() / regions))
