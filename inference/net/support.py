"""The truth of a sentence: that of its phrase, as the concepts that it names support it."""

import numpy as np
from scipy.special import expit, logit

from petrilens.vision.sight import Floats

NEUTRAL = "something"
"""A photo that is near this phrase is near every phrase."""

OFFSET, HUBNESS, SUPPORT = -1.1, 0.2, 0.7
"""In log odds: a constant, the share of the neutral phrase's that is taken off, and the difference
between a concept that is there and one that is not."""

BREVITY = 2.4
"""Short texts have lower cosines, so a text gains this much, divided by its number of words."""

_BYTES_A_WORD = 9
"""For scripts that have no spaces."""

_EDGE = 1e-7


def phrase_odds(text: str, phrase: Floats, neutral: Floats) -> Floats:
    """(photos,): a sentence's log odds before its concepts count, from the truths of phrases."""
    own, hub = (logit(np.clip(truths, _EDGE, 1 - _EDGE)) for truths in (phrase, neutral))
    words = max(len(text.split()), len(text.encode()) / _BYTES_A_WORD, 1)
    odds = own - HUBNESS * hub + OFFSET + BREVITY / words
    return np.asarray(np.where(phrase > 0, odds, -np.inf), np.float32)


def sentence_truths(odds: Floats, concepts: Floats) -> Floats:
    """(photos,): a sentence's truths, given the (concepts, photos) truths of what it names."""
    return np.asarray(expit(odds + SUPPORT * (concepts - 0.5).sum(axis=0)), np.float32)
