"""Between coarse rasters of labels and masks at a photo's own size."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.ndimage import uniform_filter

from petrilens.vision.sight import Floats, Pixels

WINDOW = 7
"""The side of the guided filter's window, in raster cells."""

SOFTNESS = 1e-3
"""The variance of colour, on a scale of 0..1, below which a window counts as having no edge."""

SAMPLES = 4
"""Colour is sampled this many times along each side of a cell."""

STRIP_PIXELS = 1 << 18


def refine[Label: np.integer](pixels: Pixels, labels: NDArray[Label]) -> NDArray[Label]:
    """The raster `labels` at the size of `pixels`, with borders moved onto the photo's edges.

    This is a guided filter. Around each cell, each label's mask is fitted as a linear function of
    colour; each pixel then takes the label whose function is highest for its own colour.
    """
    height, width = pixels.shape[:2]
    names = np.unique(labels)
    refined = np.full((height, width), names[0], dtype=labels.dtype)
    if len(names) > 1:
        fits = _fit_masks(pixels, (labels == names[:, None, None]).astype(np.float32))
        step = max(1, STRIP_PIXELS // width)
        for top in range(0, height, step):
            strip = slice(top, min(top + step, height))
            refined[strip] = names[_best_fit(pixels, strip, fits)]
    return refined


def _local_mean(planes: Floats) -> Floats:
    return np.asarray(uniform_filter(planes, WINDOW, mode="nearest", axes=(-2, -1)))


def _cell_moments(pixels: Pixels, rows: int, columns: int) -> tuple[Floats, Floats]:
    """Each cell's mean colour, and the mean products of its channels.

    They come from single pixels, so that the grain of a texture is not taken for edges.
    """
    small = Image.fromarray(pixels).resize(
        (columns * SAMPLES, rows * SAMPLES), Image.Resampling.NEAREST
    )
    samples = np.asarray(small).reshape(rows, SAMPLES, columns, SAMPLES, 3).transpose(4, 1, 3, 0, 2)
    colours = samples.reshape(3, -1, rows, columns).astype(np.float32, order="C") / np.float32(255)
    return colours.mean(axis=1), np.einsum("isyx,jsyx->ijyx", colours, colours) / SAMPLES**2


def _fit_masks(pixels: Pixels, masks: Floats) -> Floats:
    """(labels, 4, rows, columns): the slopes for red, green and blue, and the intercept."""
    guide, products = _cell_moments(pixels, *masks.shape[1:])
    colour, share = _local_mean(guide), _local_mean(masks)
    spread = _local_mean(products) - colour[:, None] * colour
    inverse = np.linalg.inv(spread.transpose(2, 3, 0, 1) + SOFTNESS * np.eye(3, dtype=np.float32))
    covariance = _local_mean(masks[:, None] * guide) - share[:, None] * colour
    slopes = np.einsum("ijyx,kjyx->kiyx", inverse.transpose(2, 3, 0, 1).copy(), covariance)
    intercept = share - (slopes * colour).sum(axis=1)
    return _local_mean(np.concatenate([slopes / 255, intercept[:, None]], axis=1))


def _best_fit(pixels: Pixels, strip: slice, fits: Floats) -> NDArray[np.intp]:
    """The winning label in some rows of the photo. Each is tried only near its own cells."""
    height, width = pixels.shape[:2]
    down = _interpolation(height, fits.shape[2], strip)
    across = _interpolation(width, fits.shape[3], slice(0, width)).T
    colours = pixels[strip].transpose(2, 0, 1).astype(np.float32, order="C")
    best = np.full(colours.shape[1:], -np.inf, dtype=np.float32)
    winner = np.zeros(best.shape, dtype=np.intp)
    for label, fit in enumerate(fits):
        # The fits add up to 1, so one that cannot reach 1 / their number never wins.
        near = fit[3] + 255 * np.maximum(fit[:3], 0).sum(axis=0) > 0.5 / len(fits)
        rows = np.flatnonzero(down @ near.any(axis=1))
        if len(rows):
            columns = np.flatnonzero(near.any(axis=0) @ across)
            ys, xs = slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
            planes = down[ys] @ fit @ across[:, xs]
            score = np.einsum("cyx,cyx->yx", planes[:3], colours[:, ys, xs]) + planes[3]
            np.copyto(winner[ys, xs], label, where=score > best[ys, xs])
            np.maximum(best[ys, xs], score, out=best[ys, xs])
    return winner


def _interpolation(pixels: int, cells: int, part: slice) -> Floats:
    """(pixels in `part`, cells): the weights of linear interpolation along one axis."""
    at = ((np.arange(part.start, part.stop) + 0.5) * cells / pixels - 0.5).clip(0, cells - 1)
    return np.asarray(np.maximum(1 - np.abs(at[:, None] - np.arange(cells)), 0), dtype=np.float32)


def cell_shares(mask: NDArray[np.integer], classes: int, side: int) -> Floats:
    """(side × side, classes): the share of each cell that each class covers. Void is negative."""
    rows, row_cells = _pixels_by_cell(mask.shape[0], side)
    columns, column_cells = _pixels_by_cell(mask.shape[1], side)
    counts = np.zeros((side, side * (classes + 1)), dtype=np.float32)
    for cell, line in enumerate(counts):
        band = mask[rows[row_cells == cell]][:, columns].astype(np.intp)
        bins = column_cells * (classes + 1) + np.maximum(band + 1, 0)
        line[:] = np.bincount(bins.ravel(), minlength=len(line))
    counts = counts.reshape(side * side, classes + 1)
    return np.asarray(counts[:, 1:] / counts.sum(axis=1, keepdims=True))


def _pixels_by_cell(pixels: int, cells: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Pixels along one axis, and the cell of each. They repeat where there are too few."""
    samples = max(pixels, cells)
    centres = 2 * np.arange(samples) + 1
    return centres * pixels // (2 * samples), centres * cells // (2 * samples)
