"""Giving plain patches back to stuff, such as sky or water.

The model uses patches that show little as scratch space for the photo's subject, so most of the sky
over an elephant scores as elephant. Only a corner may still score as sky.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from petrilens.vision.regions.descriptors import DEVIATIONS, MEANS, describe_patches
from petrilens.vision.sight import SIDE, Floats

PULL = 30
"""A wholly plain patch joins the stuff that has one part in this many of the patches like it."""

PLAIN = 4.5
"""The spread of a patch's Lab colours at which the pull has fallen by a factor of e."""

COLOUR, ROUGHNESS, REACH = np.array([8, 5, 5]), 0.6, 8
"""How far alike patches differ: in L, a and b, in the logarithm of their spread, and in place."""

_PLACES = np.column_stack(np.divmod(np.arange(SIDE * SIDE), SIDE)) / REACH


def spread_stuff(
    colours: NDArray[np.int8], scores: Floats, stuff: NDArray[np.intp]
) -> tuple[Floats, NDArray[np.bool_]]:
    """New (patches, classes) scores, and the patches that went to one of the columns `stuff`."""
    holds = np.isin(scores.argmax(axis=1), stuff)
    if not holds.any():
        return scores, holds
    patches = describe_patches(colours)
    means, spread = patches[:, MEANS], np.linalg.norm(patches[:, DEVIATIONS], axis=1)
    traits = np.column_stack([means / COLOUR, np.log1p(spread) / ROUGHNESS, _PLACES])
    alike = np.exp(cdist(traits, traits, "sqeuclidean").astype(np.float32).clip(max=100) / -2)
    votes = alike[:, holds] @ scores[holds][:, stuff] / alike.sum(axis=1, keepdims=True)
    given = ~holds & (PULL * votes.max(axis=1) * np.exp(-((spread / PLAIN) ** 2)) > 1)
    scores = scores * ~given[:, None]
    scores[np.ix_(given, stuff)] = 0.8 * votes[given] / votes[given].sum(axis=1, keepdims=True)
    return scores, given
