"""The spaces that a training set learns, in which its classes' prototypes lie."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from petrilens.vision.sight import DESCRIPTORS, Floats, unit

MEASURED = [
    DESCRIPTORS.index(name)
    for name in ("size", "y", "l_mean", "a_mean", "b_mean", "l_std", "a_std", "b_std")
]
"""The descriptors that a lens takes in. A single patch has them too."""

FALLOFF = 1.6
REGIONS_WEIGHT = 0.8


def measures(descriptors: Floats) -> Floats:
    chosen = descriptors[:, MEASURED]
    return np.hstack([np.log(chosen[:, :1]), chosen[:, 1:5], np.sqrt(chosen[:, 5:])])


@dataclass(frozen=True, eq=False)
class RegionProjection:
    """One hidden layer over a region's vector, its descriptors and the vector of its photo."""

    from_vector: Floats
    from_measures: Floats
    from_photo: Floats
    offset: Floats

    def __call__(self, vectors: Floats, descriptors: Floats, photo: Floats) -> Floats:
        hidden = vectors @ self.from_vector + measures(descriptors) @ self.from_measures
        hidden += photo @ self.from_photo + self.offset
        return np.asarray(np.maximum(hidden, 0, out=hidden))


def overview(photo: Floats, vectors: Floats, sizes: Floats) -> Floats:
    """The photo's vector, which favours its subject, beside the mean of all that it shows."""
    return unit(np.concatenate([photo, REGIONS_WEIGHT * unit(sizes @ vectors)]))


def centred(overviews: NDArray[np.generic], centre: Floats) -> Floats:
    """Their directions from the middle of a training set, where they differ the most."""
    return unit(unit(overviews) - centre)


def nearness(overviews: Floats, landmarks: Floats) -> Floats:
    """The lens of keyword data: how near each photo lies to each of some training photos."""
    return np.asarray(np.exp(FALLOFF * (overviews @ landmarks.T - 1)))
