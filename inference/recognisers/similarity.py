"""How much whole photos look like a phrase or another photo, with no knowledge at all."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from petrilens.vision.sight import Floats, unit

PHRASE_MIDPOINT, PHRASE_SLOPE = 0.115, 90
PHOTO_MIDPOINT, PHOTO_SLOPE = 0.79, 35
"""The cosine at which about half of the photos are a match, and how fast that changes."""

_CHUNK = 512
"""Rows at a time: as floats they still fit the processor's cache."""


def phrase_truths(photos: NDArray[np.int8], phrase: Floats) -> Floats:
    """(photos,): the truth that each of the (photos, dimensions) embeddings fits a phrase.

    For (phrases, dimensions) it is (phrases, photos).
    """
    return np.asarray(expit(PHRASE_SLOPE * (cosines(photos, phrase) - PHRASE_MIDPOINT)))


def photo_truths(photos: NDArray[np.int8], photo: NDArray[np.int8]) -> Floats:
    """(photos,): the truth that each of the (photos, dimensions) embeddings is like a photo."""
    return np.asarray(expit(PHOTO_SLOPE * (cosines(photos, unit(photo)) - PHOTO_MIDPOINT)))


def cosines(photos: NDArray[np.int8], direction: Floats) -> Floats:
    """(photos,): each embedding's cosine to a unit vector. For several, it is (vectors, photos)."""
    found = np.empty((*direction.shape[:-1], len(photos)), np.float32)
    for start in range(0, len(photos), _CHUNK):
        rows = photos[start : start + _CHUNK].astype(np.float32)
        found[..., start : start + _CHUNK] = direction @ rows.T / np.sqrt(np.vecdot(rows, rows))
    return found
