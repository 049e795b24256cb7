"""Whether a photo is black and white, which its colours tell far better than its embedding."""

import numpy as np
from scipy.special import expit

from petrilens.vision.regions.descriptors import ROOT_STEPS
from petrilens.vision.sight import PhotoEmbeddings

CONCEPT, RELATION = "black and white", "has_no_colour"

CHROMA, SLOPE = 3.0, 1.5
"""The Lab chroma at which the truth is 0.5. A tint of 2 is about the least that can be seen."""

_STRAY = 0.02
"""This share of the patches may have any colour, as a watermark does."""


def monochrome_truth(embeddings: PhotoEmbeddings) -> float:
    """The truth that a photo has no colour, from the mean and spread of each patch's."""
    colours = np.vstack([part.colours for part in embeddings.parts]).astype(np.float32)
    chroma = np.hypot(*colours[:, 1:3].T) + np.hypot(*(colours[:, 4:].T / ROOT_STEPS) ** 2)
    return float(expit(SLOPE * (CHROMA - np.quantile(chroma, 1 - _STRAY))))
