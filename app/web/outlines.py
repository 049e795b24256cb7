"""A photo's regions as SVG paths, with their borders moved onto its edges."""

from dataclasses import dataclass
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter
from scipy.ndimage import distance_transform_edt, gaussian_filter
from skimage.measure import approximate_polygon, find_contours

from petrilens.vision.regions.masks import refine
from petrilens.vision.sight import NO_REGION, Pixels

SIDE = 280
"""Outlines are traced on the photo squeezed into a square of this side."""

_SMOOTHING = 1.6
_MIN_POINTS = 40
"""A shorter contour is a speck."""


@dataclass(frozen=True)
class Outline:
    """One region as an SVG path. `x` and `y` lie deepest inside it. All figures are in 0..1."""

    region: int
    path: str
    x: float
    y: float
    area: float


def outlines(labels: Pixels, jpeg: bytes) -> list[Outline]:
    """The outline of each region in `labels` (GRID, GRID), refined on the photo in `jpeg`."""
    guide = Image.open(BytesIO(jpeg)).resize((SIDE, SIDE)).filter(ImageFilter.BoxBlur(1))
    fine = refine(np.asarray(guide), labels)
    return [_outline(int(one), fine == one) for one in np.unique(fine) if one != NO_REGION]


def _outline(region: int, mask: NDArray[np.bool_]) -> Outline:
    soft = np.pad(gaussian_filter(mask.astype(np.float32), _SMOOTHING, mode="nearest"), 1)
    rings = [ring for ring in find_contours(soft, 0.5) if len(ring) >= _MIN_POINTS]
    corners = [(approximate_polygon(ring, 0.3) - 0.5) / SIDE for ring in rings]
    path = "".join(f"M{'L'.join(f'{x:.4f} {y:.4f}' for y, x in ring)}Z" for ring in corners)
    row, column = divmod(int(distance_transform_edt(soft > 0.5).argmax()), len(soft))
    return Outline(region, path, column / len(soft), row / len(soft), float(mask.mean()))
