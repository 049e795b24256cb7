"""The tokens that a recogniser puts on the net, and the curve that calibrates them."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from petrilens.vision.sight import DESCRIPTORS, Floats, RegionFeatures

TINY = 1e-6


@dataclass(frozen=True, eq=False)
class Tokens:
    """The tokens of one photo, with a column for each place. Nothing changes them in place.

    `shares` (regions, places) is each class's share of a region's sum Z, and `regions` the truth
    that it is calibrated to. `photo` (places,) holds the tokens of the photo as a whole, and
    `scenes` (places,) how much it looks like each scene.
    """

    shares: Floats
    regions: Floats
    photo: Floats
    scenes: Floats

    @classmethod
    def none(cls, regions: int, places: int) -> Tokens:
        """No token on any place."""
        shares, tokens = np.zeros((2, regions, places), np.float32)
        return cls(shares, tokens, np.zeros(places, np.float32), np.zeros(places, np.float32))

    def highest(self) -> Floats:
        """(places,): each concept's token, wherever it lies."""
        return np.maximum(self.regions.max(axis=0, initial=0), self.photo)

    def moved_to(self, highest: Floats) -> Tokens:
        """The tokens, scaled to these (places,) maxima. A place that had none gets the photo's."""
        old = self.highest()
        lost = old < TINY
        factors = highest / np.where(lost, 1, old)
        regions, photo = (np.minimum(one * factors, highest) for one in (self.regions, self.photo))
        return replace(self, regions=regions, photo=np.where(lost, highest, photo))


@dataclass(frozen=True)
class Curve:
    """A logistic calibration: how often a share of Z, on a region of that size, is right."""

    slope: float
    offset: float
    size: float = 0.0

    def __call__(
        self, shares: Floats, sizes: Floats | float = 1.0, prior: Floats | float = 0.0
    ) -> Floats:
        lift = self.offset + prior + self.size * np.log(sizes, dtype=np.float32)
        return np.asarray(expit(self.slope * log_odds(shares) + lift) * (shares > 0))


def log_odds(shares: Floats) -> Floats:
    """The log odds of each share, kept finite at 0 and 1."""
    return np.asarray(np.log((shares + TINY) / (1 + 100 * TINY - np.minimum(shares, 1))))


def exponentials(similarities: Floats) -> Floats:
    """The tokens on prototypes: 1 on the nearest, and falling exponentially."""
    nearest = similarities.max(axis=-1, keepdims=True, initial=-np.inf)
    return np.asarray(np.exp(np.maximum(similarities - nearest, -30)))


def column(features: RegionFeatures, descriptor: str) -> Floats:
    """(regions, 1): one descriptor of every region."""
    return features.descriptors[:, [DESCRIPTORS.index(descriptor)]]
