"""Comparing whole photos with examples."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from petrilens.inference.recognisers.examples.fitted import Whitening
from petrilens.inference.recognisers.tokens import TINY, exponentials
from petrilens.vision.sight import Floats, unit

PROFILE_SCALE, NAMING_SCALE = 70, 100
"""The logit scales of a photo's profile over the known things, and of the choice among them."""


@dataclass(frozen=True, eq=False)
class Photos:
    """Some photos' (photos, dimensions) `vectors`, in the forms in which they are compared.

    `known` holds the prototypes of the built-in things.
    """

    vectors: NDArray[np.generic]
    known: Floats
    whitening: Whitening

    @cached_property
    def whitened(self) -> Floats:
        """(photos, dimensions): this keeps a style, or one animal's markings."""
        return self.whitening(self.vectors)

    @cached_property
    def cosines(self) -> Floats:
        """(photos, known): each photo's cosines to the known things, less their mean."""
        cosines = unit(self.vectors) @ self.known.T
        return np.asarray(cosines - cosines.sum(axis=1, keepdims=True) / max(len(self.known), 1))

    @cached_property
    def profiles(self) -> Floats:
        """(photos, known): two okapis are a little like a zebra and a deer, wherever they stand."""
        profiles = np.exp(PROFILE_SCALE * self.cosines)
        return unit(profiles - profiles.sum(axis=1, keepdims=True) / max(len(self.known), 1))

    @cached_property
    def names(self) -> Floats:
        """(photos, known): the probability that each photo is of each known thing."""
        return naming(self.cosines)

    def similarities(self, others: Photos) -> Floats:
        """(photos, others): the mean of the cosines in both spaces."""
        both = self.whitened @ others.whitened.T + self.profiles @ others.profiles.T
        return np.asarray(both / 2)


def naming(cosines: Floats) -> Floats:
    """The softmax of cosines to the known things."""
    weights = exponentials(NAMING_SCALE * cosines)
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def coherence(examples: Floats) -> float:
    """The mean cosine between two of some unit vectors, or 0 for a single one."""
    count = len(examples)
    return float(((examples.sum(axis=0) ** 2).sum() - count) / max(count * (count - 1), 1))


def columns(*values: NDArray[np.generic] | float) -> Floats:
    """(rows, values): each value as a column. A number stands for all rows."""
    return np.array(np.broadcast_arrays(*values), np.float32).T


def photo_features(photos: Photos, confirmed: Photos, rejected: Photos) -> Floats:
    """(photos, features): what a photo's likeness to the examples is calibrated on.

    The less the examples have in common, the wider the concept. A photo that a known thing
    explains better than it does the examples is of that thing.
    """
    found: list[NDArray[np.generic] | float] = []
    for own, good, bad in (
        (photos.whitened, confirmed.whitened, rejected.whitened),
        (photos.profiles, confirmed.profiles, rejected.profiles),
    ):
        cosines, mean = own @ good.T, unit(good.sum(axis=0))
        found += [own @ mean, cosines.max(axis=1), np.quantile(cosines, 0.1, axis=1)]
        found += [coherence(good), (own @ bad.T).max(axis=1, initial=0)]
        found += [(bad @ mean).max(initial=0)]
    typical = confirmed.cosines.mean(axis=0)
    names, best = naming(typical), np.vecdot(photos.names, photos.cosines)
    found += [best, photos.names @ typical, photos.cosines @ names, float(typical @ names)]
    count = len(confirmed.vectors)
    return columns(
        *found,
        np.log(photos.names @ names + 10 * TINY),
        1 / count,
        count == 1,
        len(rejected.vectors) > 0,
    )
