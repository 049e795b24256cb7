"""A class for every pixel. `export masks` writes these, and `evaluate` scores the same ones."""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import distance_transform_edt

from petrilens.vision.regions.masks import refine
from petrilens.vision.sight import NO_REGION, Pixels


def paint(pixels: Pixels, labels: Pixels, region_classes: NDArray[np.integer]) -> NDArray[np.int32]:
    """Each pixel's class, from the class of each region. Cells in no region join the nearest."""
    nearest = distance_transform_edt(
        labels == NO_REGION, return_distances=False, return_indices=True
    )
    return refine(pixels, region_classes.astype(np.int32)[labels[tuple(nearest)]])
