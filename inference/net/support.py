"""The truth of a sentence: that of its phrase, as the concepts that it names support it."""

import numpy as np
from scipy.special import expit, logit

from petrilens.vision.sight import Floats

NEUTRAL = "something"
"""A photo that is near this phrase is near every phrase."""

OFFSET, HUBNESS, SUPPORT = -1.7, 0.4, 0.7
"""In log odds: a constant, the share of the neutral phrase's that is taken off, and the difference
between a concept that is there and one that is not."""

_EDGE = 1e-7


def phrase_odds(phrase: Floats, neutral: Floats) -> Floats:
    """(photos,): a sentence's log odds before its concepts count, from the truths of phrases."""
    own, hub = (logit(np.clip(truths, _EDGE, 1 - _EDGE)) for truths in (phrase, neutral))
    return np.asarray(np.where(phrase > 0, own - HUBNESS * hub + OFFSET, -np.inf), np.float32)


def sentence_truths(odds: Floats, concepts: Floats) -> Floats:
    """(photos,): a sentence's truths, given the (concepts, photos) truths of what it names."""
    return np.asarray(expit(odds + SUPPORT * (concepts - 0.5).sum(axis=0)), np.float32)
