"""Telling from their thumbnails which pictures are the same."""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter, minimum_filter
from scipy.spatial import KDTree

from petrilens.sources.thumbnails import SIDE
from petrilens.vision.sight import Flags, Indices, Pixels

NOISE = 3.0
"""Of 255, how much saving again moves a cell of a thumbnail."""

SLIP = 0.1
"""The share of the contrast around a cell by which resizing moves it."""

TONE = 8.0
"""How much a lost colour profile moves a picture's brightness, on average."""

HUE, SATURATION = 3.0, 0.3
"""How much it moves a part's colour: by the first, plus this share of the colour's strength."""

NEIGHBOURS = 24
"""How many of the nearest pictures each is compared with. It bounds the work on a time lapse."""

PLAIN = 0.4
"""A picture with this share of its cells in one shade is a page or a screen."""

_BLOCKS, _REACH = 4, 0.4
"""Only pictures that are this near in so many blocks a side are compared cell by cell."""

_PAIRS_AT_ONCE = 1000


def same_pairs(thumbnails: Pixels) -> Indices:
    """(pairs, 2): the rows of (pictures, bytes) `thumbnails` that show the same, each once."""
    cells = SIDE // _BLOCKS
    luma = thumbnails[:, : SIDE**2].reshape(-1, _BLOCKS, cells, _BLOCKS, cells)
    blocks = luma.mean(axis=(2, 4), dtype=np.float32).reshape(len(luma), -1)
    blocks -= blocks.mean(axis=1, keepdims=True)
    blocks /= blocks.std(axis=1, keepdims=True) + 4 * NOISE
    _, nearest = KDTree(blocks).query(blocks, NEIGHBOURS, distance_upper_bound=_REACH)
    rows, columns = np.nonzero(nearest < len(blocks))
    pairs = np.unique(np.sort(np.column_stack([rows, nearest[rows, columns]])), axis=0)
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    batches = np.array_split(pairs, len(pairs) // _PAIRS_AT_ONCE + 1)
    return np.concatenate([some[_are_same(*thumbnails[some.T])] for some in batches])


def agree(first: Pixels, second: Pixels, noise: float = NOISE) -> Flags:
    """(pairs,): whether no cell of two (pairs, side, side) grey pictures has changed.

    The worst cell decides, since between the frames of a burst only a small part may move. A slight
    tone curve over the whole is no change.
    """
    difference = (first.astype(np.float32) - second).reshape(-1, first.shape[1] ** 2, 1)
    shades = first.reshape(difference.shape) / np.float32(128) - 1
    powers = np.concatenate([np.ones_like(shades), shades, shades**2], axis=2)
    curve = powers @ np.linalg.solve(powers.mT @ powers + np.eye(3) / 10, powers.mT @ difference)
    tone = np.abs(curve).mean(axis=1, keepdims=True)
    contrast = maximum_filter(first, (1, 3, 3)) - minimum_filter(first, (1, 3, 3))
    allowed = noise + tone + SLIP * contrast.reshape(difference.shape)
    return np.asarray(
        (np.abs(difference - curve) <= allowed).all(axis=(1, 2)) & (tone.ravel() <= TONE)
    )


def is_plain(thumbnail: Pixels) -> bool:
    """Whether its picture may differ from another in print too small for a thumbnail."""
    shades = np.convolve(np.bincount(thumbnail[: SIDE**2], minlength=256), np.ones(5))
    return bool(shades.max() >= PLAIN * SIDE**2)


def _are_same(first: Pixels, second: Pixels) -> NDArray[np.bool_]:
    a, b = (one[:, SIDE**2 :].astype(np.int16) - 128 for one in (first, second))
    strength = np.maximum(np.abs(a), np.abs(b)).max(axis=1, keepdims=True)
    luma = (one[:, : SIDE**2].reshape(-1, SIDE, SIDE) for one in (first, second))
    return np.asarray(
        agree(next(luma), next(luma)) & (np.abs(a - b) <= HUE + SATURATION * strength).all(axis=1)
    )
