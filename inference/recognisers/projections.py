"""The spaces that a training set learns, in which its classes' prototypes lie."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from petrilens.vision.sight import DESCRIPTORS, Floats, unit

MEASURED = [
    DESCRIPTORS.index(name)
    for name in ("size", "y", "l_mean", "a_mean", "b_mean", "l_std", "a_std", "b_std")
]
"""The descriptors that a projection takes in. A single patch has them too."""

GAMMA = 1.6
REGIONS_WEIGHT = 0.8


def measures(descriptors: Floats) -> Floats:
    """(regions, 8): the descriptors `MEASURED`, with their skew evened out."""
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


def photo_feature_vector(photo: Floats, vectors: Floats, sizes: Floats) -> Floats:
    """(2 × dimensions,): the photo's embedding, which favours its subject, and its regions'."""
    return unit(np.concatenate([photo, REGIONS_WEIGHT * unit(sizes @ vectors)]))


def centred(photos: NDArray[np.generic], centre: Floats) -> Floats:
    """Unit vectors from the mean of a training set, around which photos differ the most."""
    return unit(unit(photos) - centre)


def rbf_kernel(photos: Floats, landmarks: Floats) -> Floats:
    """(photos, landmarks): the similarity of each photo to each of some training photos."""
    return np.asarray(np.exp(GAMMA * (photos @ landmarks.T - 1)))
