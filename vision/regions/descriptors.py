"""The paper's 16 descriptors of a region: its size, position, shape and CIE Lab colour."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from skimage.color import rgb2lab

from petrilens.vision.sight import DESCRIPTORS, GRID, NO_REGION, PATCH_HEIGHTS, SIDE, Floats, Pixels

type Doubles = NDArray[np.float64]

SAMPLES_PER_CELL = 2
"""Colour is sampled this many times along each side of a raster cell."""

FLAT = 0.01
"""A channel with a smaller standard deviation has only rounding errors for its skewness."""

ROOT_STEPS = 8

MEANS = slice(DESCRIPTORS.index("l_mean"), DESCRIPTORS.index("l_std"))
DEVIATIONS = slice(DESCRIPTORS.index("l_std"), DESCRIPTORS.index("l_skew"))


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


def patch_colours(pixels: Pixels) -> NDArray[np.int8]:
    """(patches, 6): the means of L, a and b, then `ROOT_STEPS` × the roots of their spreads."""
    colours = sample_colours(pixels)
    lab = colours.reshape(SIDE, len(colours) // SIDE, SIDE, -1, 3)
    samples = lab.transpose(0, 2, 4, 1, 3).reshape(SIDE * SIDE, 3, -1)
    return coded_colours(samples.mean(axis=2), samples.std(axis=2))


def coded_colours(means: Floats, deviations: Floats) -> NDArray[np.int8]:
    """(rows, 6): Lab means and standard deviations as `patch_colours` gives them."""
    return np.rint(np.hstack([means, ROOT_STEPS * np.sqrt(deviations)])).astype(np.int8)


def describe_patches(colours: NDArray[np.int8]) -> Floats:
    """(patches, 16): the size, y and the mean and spread of colour. The other columns stay 0."""
    descriptors = np.zeros((SIDE * SIDE, len(DESCRIPTORS)), dtype=np.float32)
    descriptors[:, DESCRIPTORS.index("size")] = 1 / SIDE**2
    descriptors[:, DESCRIPTORS.index("y")] = PATCH_HEIGHTS[:, 0]
    descriptors[:, MEANS], descriptors[:, DEVIATIONS] = colours[:, :3], colours[:, 3:] / ROOT_STEPS
    descriptors[:, DEVIATIONS] **= 2
    return descriptors


def describe_by_patches(colours: NDArray[np.int8], labels: Pixels, cover: Floats) -> Floats:
    """(regions, 16), with each region's colours mixed from the patches that it covers.

    `cover` (regions, patches) counts its cells in each. A patch's own colours count as unskewed.
    """
    patches, shares = describe_patches(colours), cover / cover.sum(axis=1, keepdims=True).clip(1)
    mean = shares @ patches[:, MEANS]
    offsets, variances = patches[:, MEANS] - mean[:, None], patches[:, DEVIATIONS] ** 2
    std = np.sqrt(np.einsum("rp,rpc->rc", shares, offsets**2 + variances))
    third = np.einsum("rp,rpc->rc", shares, offsets * (offsets**2 + 3 * variances))
    skew = np.where(std > FLAT, third / np.maximum(std, FLAT) ** 3, 0)
    return np.hstack([shapes(labels, len(cover)), mean, std, skew], dtype=np.float32)


def shapes(labels: Pixels, regions: int) -> Floats:
    """(regions, 7): the descriptors of size, position and shape. Each region must have a cell."""
    masks = labels == np.arange(regions, dtype=np.uint8)[:, None, None]
    return np.column_stack(_shape(masks)).astype(np.float32)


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
    corners = np.column_stack([rows, rows + 1]).ravel().tolist()
    return _area_under(corners, right.repeat(2).tolist()) + _area_under(
        corners, (-left).repeat(2).tolist()
    )


def _area_under(xs: list[int], ys: list[int]) -> float:
    """The area under the upper hull of points in the order of x, by Andrew's monotone chain.

    Qhull takes ten times as long to start.
    """
    hull: list[tuple[int, int]] = []
    for x, y in zip(xs, ys, strict=True):
        if hull and hull[-1][0] == x:
            y = max(y, hull.pop()[1])
        while len(hull) > 1:
            (x0, y0), (x1, y1) = hull[-2:]
            if (x1 - x0) * (y - y0) < (y1 - y0) * (x - x0):
                break
            hull.pop()
        hull.append((x, y))
    return sum((x1 - x0) * (y0 + y1) for (x0, y0), (x1, y1) in pairwise(hull)) / 2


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
