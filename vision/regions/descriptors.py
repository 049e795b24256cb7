"""The paper's 16 descriptors of a region: its size, position, shape and CIE Lab colour."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.spatial import ConvexHull
from skimage.color import rgb2lab

from petrilens.vision.sight import DESCRIPTORS, GRID, NO_REGION, PATCH_HEIGHTS, SIDE, Floats, Pixels

type Doubles = NDArray[np.float64]

SAMPLES_PER_CELL = 2
"""Colour is sampled this many times along each side of a raster cell."""

FLAT = 0.01
"""A channel with a smaller standard deviation has only rounding errors for its skewness."""


def sample_colours(pixels: Pixels) -> Floats:
    """(rows, columns, 3): the Lab samples that regions and patches are described by."""
    return to_lab(pixels, GRID * SAMPLES_PER_CELL, GRID * SAMPLES_PER_CELL)


def describe(colours: Floats, labels: Pixels) -> Floats:
    """(regions, 16): the DESCRIPTORS of each region 0..n−1 of the raster `labels`."""
    regions = np.unique(labels[labels != NO_REGION])
    count = int(regions[-1]) + 1 if len(regions) else 0
    descriptors = np.zeros((count, len(DESCRIPTORS)), dtype=np.float32)
    if count:
        masks = labels == regions[:, None, None]
        descriptors[regions] = np.column_stack([*_shape(masks), *_colour(colours, labels, regions)])
    return descriptors


def describe_patches(colours: Floats) -> Floats:
    """(patches, 16): size, y, and the colour's mean and spread. The other columns stay 0."""
    lab = colours.reshape(SIDE, len(colours) // SIDE, SIDE, -1, 3)
    samples = lab.transpose(0, 2, 4, 1, 3).reshape(SIDE * SIDE, 3, -1)
    descriptors = np.zeros((SIDE * SIDE, len(DESCRIPTORS)), dtype=np.float32)
    descriptors[:, DESCRIPTORS.index("size")] = 1 / SIDE**2
    descriptors[:, DESCRIPTORS.index("y")] = PATCH_HEIGHTS[:, 0]
    colour = slice(DESCRIPTORS.index("l_mean"), DESCRIPTORS.index("l_skew"))
    descriptors[:, colour] = np.hstack([samples.mean(axis=2), samples.std(axis=2)])
    return descriptors


def to_lab(pixels: Pixels, width: int, height: int) -> Floats:
    """(height, width, 3): the photo in CIE Lab, each sample the mean of the pixels under it."""
    small = Image.fromarray(pixels).resize((width, height), Image.Resampling.BOX)
    return np.asarray(rgb2lab(np.asarray(small, dtype=np.float32) / 255), dtype=np.float32)


def _shape(masks: NDArray[np.bool_]) -> list[Doubles]:
    """Size, x, y, width, height, boundary over area (both in cells) and convexity."""
    side = masks.shape[1]
    columns, rows = masks.sum(axis=1), masks.sum(axis=2)
    area = rows.sum(axis=1)
    centres = (np.arange(side) + 0.5) / side
    inner = (masks[:, 1:] & masks[:, :-1]).sum(axis=(1, 2))
    inner += (masks[:, :, 1:] & masks[:, :, :-1]).sum(axis=(1, 2))
    return [
        area / side**2,
        columns @ centres / area,
        rows @ centres / area,
        _span(columns > 0) / side,
        _span(rows > 0) / side,
        (4 * area - 2 * inner) / area,
        area / np.array([_hull_area(mask) for mask in masks]),
    ]


def _span(filled: NDArray[np.bool_]) -> NDArray[np.intp]:
    return np.asarray(filled.shape[1] - filled[:, ::-1].argmax(axis=1) - filled.argmax(axis=1))


def _hull_area(mask: NDArray[np.bool_]) -> float:
    """The hull of the cells' corners, of which only those at the ends of a row can matter."""
    rows = np.flatnonzero(mask.any(axis=1))
    left, right = mask[rows].argmax(axis=1), mask.shape[1] - mask[rows, ::-1].argmax(axis=1)
    xs = np.concatenate([left, left, right, right])
    ys = np.concatenate([rows, rows + 1, rows, rows + 1])
    return float(ConvexHull(np.column_stack([xs, ys])).volume)


def _colour(colours: Floats, labels: Pixels, regions: Pixels) -> list[Doubles]:
    """The mean, standard deviation and skewness of L, a and b."""
    owner = labels.repeat(SAMPLES_PER_CELL, axis=0).repeat(SAMPLES_PER_CELL, axis=1)
    lab = colours.reshape(-1, 3).T
    owners = owner.ravel().astype(np.intp)
    area = np.maximum(np.bincount(owners), 1)

    def mean_of(channels: NDArray[np.floating]) -> Doubles:
        return np.array([np.bincount(owners, channel) / area for channel in channels])

    mean = mean_of(lab)
    deviation = lab - mean[:, owners]
    square = deviation * deviation
    std = np.sqrt(mean_of(square))
    skew = np.where(std > FLAT, mean_of(square * deviation) / np.maximum(std, FLAT) ** 3, 0)
    return [*mean[:, regions], *std[:, regions], *skew[:, regions]]
