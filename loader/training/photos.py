"""What training in the default setting keeps of a photo, and what it makes of all of them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from petrilens.inference.recognisers.projections import overview
from petrilens.loader.datasets.dataset import Mask
from petrilens.vision.sight import GRID, Floats, PatchEmbeddings, quantise, unit

KEPT_SIDE = 2 * GRID
"""Descriptors sample colour no finer than this."""


@dataclass(frozen=True, eq=False)
class TrainingPhoto:
    """About 2 KB for a photo with words alone, and 200 KB with a mask.

    `labels` holds the concept of each of the photo's words.
    """

    labels: Mapping[str, str]
    vector: NDArray[np.int8]
    overview: NDArray[np.int8]
    embeddings: PatchEmbeddings | None
    mask: Mask | None

    @property
    def concepts(self) -> frozenset[str]:
        return frozenset(self.labels.values())

    @classmethod
    def of(
        cls, embeddings: PatchEmbeddings, labels: Mapping[str, str], mask: Mask | None
    ) -> TrainingPhoto:
        patches = unit(embeddings.patches)
        seen = quantise(
            overview(unit(embeddings.vector), patches, np.ones(len(patches), np.float32))
        )
        if mask is None:
            return cls(labels, embeddings.vector, seen, None, None)
        pixels = Image.fromarray(embeddings.pixels).resize((KEPT_SIDE,) * 2, Image.Resampling.BOX)
        rows, columns = (((np.arange(GRID) + 0.5) * n / GRID).astype(np.intp) for n in mask.shape)
        small = PatchEmbeddings(np.asarray(pixels), embeddings.vector, embeddings.patches)
        return cls(labels, embeddings.vector, seen, small, mask[rows][:, columns])


@dataclass(frozen=True, eq=False)
class Learnt:
    """A prototype for each class, perhaps one more for the background, and what they share."""

    vectors: Floats
    biases: Floats
    priors: Floats
    numbers: Mapping[str, float]
    arrays: Mapping[str, NDArray[np.generic]]


def presence(photos: Sequence[Collection[str]], classes: Sequence[str]) -> NDArray[np.bool_]:
    """(photos, classes): which photo is labelled with which class."""
    index = {name: number for number, name in enumerate(classes)}
    present = np.zeros((len(photos), len(classes)), bool)
    for row, names in zip(present, photos, strict=True):
        row[[index[name] for name in names]] = True
    return present


def spread_out(count: int, most: int) -> NDArray[np.intp]:
    """At most `most` of `count` indices, evenly spaced."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)
