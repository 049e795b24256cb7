"""What the paper learns of one descriptor: each class's values, and the two kinds of weight."""

import numpy as np
from sklearn.naive_bayes import GaussianNB

from petrilens.inference.net.petri import Indices
from petrilens.vision.regions.descriptors import Doubles

RARE = 0.05
"""A class has no arc to a value that it takes less often than this."""

LEAST_WEIGHT = 0.01
"""So that a descriptor still counts where there are too few regions to judge any of them."""


def count_values(classes: Indices, levels: Indices, shape: tuple[int, int]) -> Doubles:
    """(classes, levels): how many regions of each class have each value."""
    counts = np.zeros(shape)
    np.add.at(counts, (classes, levels), 1)
    return counts


def value_truths(counts: Doubles) -> Doubles:
    """P(value | class) for one class, after the 0.05 rule.

    A rare value's mass is shared equally by the nearest common value on each side of it.
    """
    shares = counts / counts.sum()
    truths = np.where(shares >= RARE, shares, 0)
    common = np.flatnonzero(truths)
    for rare in np.flatnonzero(shares < RARE):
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
        return LEAST_WEIGHT
    qda = GaussianNB(priors=np.full(len(sizes), 1 / len(sizes)), var_smoothing=1e-3)
    right = qda.fit(measured[:, None], classes).predict(measured[:, None]) == classes
    accuracy = float(np.mean(np.bincount(classes, right) / sizes))
    return max(accuracy - 1 / len(sizes), LEAST_WEIGHT)


def idf_weights(regions: Doubles) -> Doubles:
    """The inverse document frequency of each value, from the number of regions that have it."""
    return np.asarray(np.log1p(regions.sum() / regions))
