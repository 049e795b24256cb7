"""Keeping every patch's embedding in a fourteenth of the space, by a truncated SVD.

Clusters of the same size lose the small things, whose few patches are averaged away.
"""

import numpy as np
from scipy.linalg import eigh

from petrilens.vision.regions.descriptors import patch_colours
from petrilens.vision.sight import Floats, PatchEmbeddings, Pixels, quantise, unit

RANK = 33
STEP = 0.03
"""Both factors are rounded to this step of the patches' unit length, so weak components take few
bits."""


def compressed(
    pixels: Pixels, vector: Floats, patches: Floats, rank: int = RANK
) -> PatchEmbeddings:
    """The (SIDE², dimensions) `patches` as `rank` directions, and each patch's weights on them."""
    patches = unit(patches)
    count = len(patches)
    variances, components = eigh(patches @ patches.T, subset_by_index=(count - rank, count - 1))
    basis = components.T[::-1] @ patches
    weights = (components * np.sqrt(np.maximum(variances, 0))).T[::-1].T
    steps = np.maximum(np.abs(basis).max(axis=1, keepdims=True) / 127, STEP)
    return PatchEmbeddings(
        quantise(vector),
        np.rint(weights / STEP).astype(np.int8),
        np.rint(basis / steps).astype(np.int8),
        patch_colours(pixels),
    )
