"""What training in the default setting keeps of each photo, and the prototypes it returns."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from petrilens.inference.recognisers.projections import photo_feature_vector
from petrilens.loader.datasets.dataset import Mask
from petrilens.vision.sight import GRID, Floats, PatchEmbeddings, quantise, unit


@dataclass(frozen=True, eq=False)
class TrainingPhoto:
    """One photo's features and labels: about 2 KB with keywords alone, and 40 KB with a mask.

    `labels` holds the concept of each of the photo's words, and `built_in` (classes,) the token
    of each class without training. `vector` is (DIMENSIONS,), `feature_vector` (2 × DIMENSIONS,)
    and `mask` (GRID, GRID). `embeddings` are kept only with a mask.
    """

    labels: Mapping[str, str]
    built_in: Floats
    vector: NDArray[np.int8]
    feature_vector: NDArray[np.int8]
    embeddings: PatchEmbeddings | None
    mask: Mask | None

    @property
    def concepts(self) -> frozenset[str]:
        return frozenset(self.labels.values())

    @classmethod
    def of(
        cls,
        embeddings: PatchEmbeddings,
        labels: Mapping[str, str],
        built_in: Floats,
        mask: Mask | None,
    ) -> TrainingPhoto:
        """The photo with its mask (height, width) reduced to what training needs."""
        patches = embeddings.patches
        summary = quantise(
            photo_feature_vector(
                unit(embeddings.vector), patches, np.ones(len(patches), np.float32)
            )
        )
        if mask is None:
            return cls(labels, built_in, embeddings.vector, summary, None, None)
        rows, columns = (((np.arange(GRID) + 0.5) * n / GRID).astype(np.intp) for n in mask.shape)
        return cls(labels, built_in, embeddings.vector, summary, embeddings, mask[rows][:, columns])


@dataclass(frozen=True, eq=False)
class FittedPrototypes:
    """A prototype for each class, and perhaps one more for the background.

    `vectors` has a row for each, and `biases` and `priors` a number. All of them share
    `calibration` and `arrays`, which are stored in the graph under their keys. `held_out`
    numbers some photos, and `learnt` and `areas` (held out, classes) are the tokens and the areas
    that each gets from prototypes that were fitted without it.
    """

    vectors: Floats
    biases: Floats
    priors: Floats
    calibration: Mapping[str, float]
    arrays: Mapping[str, NDArray[np.generic]]
    held_out: NDArray[np.intp]
    learnt: Floats
    areas: Floats


def label_matrix(photos: Sequence[Collection[str]], classes: Sequence[str]) -> NDArray[np.bool_]:
    """Which photo is labelled with which class, as (photos, classes)."""
    index = {name: number for number, name in enumerate(classes)}
    present = np.zeros((len(photos), len(classes)), bool)
    for row, names in zip(present, photos, strict=True):
        row[[index[name] for name in names]] = True
    return present


def evenly_spaced(count: int, most: int) -> NDArray[np.intp]:
    """At most `most` of `count` indices, evenly spaced."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)
