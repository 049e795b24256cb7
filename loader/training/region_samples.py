"""The patches and regions of labelled photos, as inputs to a network."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from petrilens.inference.recognisers.projections import RegionProjection, measures
from petrilens.loader.datasets.dataset import VOID, Mask
from petrilens.loader.training.network import Network
from petrilens.loader.training.photos import evenly_spaced
from petrilens.vision.regions.descriptors import describe_patches
from petrilens.vision.regions.grouping import region_features
from petrilens.vision.regions.masks import cell_shares
from petrilens.vision.sight import NO_REGION, SIDE, Floats, PatchEmbeddings, unit

MAX_SAMPLES = 600_000
"""A larger dataset gives fewer patches of each photo. A sample takes about 1.2 KB."""

VECTOR_COMPONENTS, PHOTO_COMPONENTS = 512, 64
WHITENING = 0.25
PHOTO_WEIGHT, MEASURE_WEIGHT = 0.7, 2.0
MAX_PCA_PHOTOS = 200

type MaskedPhoto = tuple[PatchEmbeddings, Mask]


@dataclass(frozen=True, eq=False)
class LinearMap:
    """Centres its input (rows, features), and maps it to outputs on a scale of about 1."""

    mean: Floats
    matrix: Floats

    def __call__(self, rows: Floats) -> Floats:
        return np.asarray((rows - self.mean) @ self.matrix)

    @classmethod
    def pca(cls, rows: Floats, components: int, weight: float) -> LinearMap:
        """The map onto the principal components of `rows`, partly whitened."""
        centred = rows - rows.mean(axis=0)
        variances, directions = np.linalg.eigh(centred.T @ centred / len(rows))
        variances, directions = np.maximum(variances[-components:], 0), directions[:, -components:]
        gains = (variances + 0.02 * variances.mean() + 1e-6) ** -WHITENING
        gains *= weight / np.sqrt((gains**2 * variances).mean() + 1e-3)
        return cls(rows.mean(axis=0), np.asarray(directions * gains, np.float32))

    @classmethod
    def standardise(cls, rows: Floats, weight: float) -> LinearMap:
        """The map that gives each column of `rows` a standard deviation of about `weight`."""
        return cls(rows.mean(axis=0), np.diag(weight / (rows.std(axis=0) + 0.1)))


class Samples:
    """The training samples: each labelled patch, and each labelled region.

    `shares` (samples, classes) holds the soft targets, and `photos` (samples,) the index of each
    sample's photo. Regions are samples too, as a region's class is later picked from its mean
    vector.
    """

    def __init__(self, masked: Sequence[MaskedPhoto], classes: int) -> None:
        fitted_on: list[int] = evenly_spaced(len(masked), MAX_PCA_PHOTOS).tolist()
        subset = [_labelled_rows(*masked[i], classes) for i in fitted_on]
        vectors, measured, _ = map(np.concatenate, zip(*subset, strict=True))
        photo_vectors = unit(np.array([embeddings.vector for embeddings, _ in masked]))
        self._projections = of_vector, of_measures, of_photo = (
            LinearMap.pca(vectors, VECTOR_COMPONENTS, 1.0),
            LinearMap.standardise(measured, MEASURE_WEIGHT),
            LinearMap.pca(photo_vectors, PHOTO_COMPONENTS, PHOTO_WEIGHT),
        )
        self._photo_inputs = of_photo(photo_vectors)
        random = np.random.default_rng(0)
        inputs, shares = [], []
        for photo in masked:
            vectors, measured, labelled = _labelled_rows(*photo, classes)
            kept = random.permutation(len(labelled))[: max(MAX_SAMPLES // len(masked), 8)]
            parts = of_vector(vectors[kept]), of_measures(measured[kept])
            inputs.append(np.hstack(parts, dtype=np.float16))
            shares.append(labelled[kept].astype(np.float16))
        self.photos = np.repeat(np.arange(len(masked)), [len(rows) for rows in inputs])
        self._inputs, self.shares = np.concatenate(inputs), np.concatenate(shares)

    def rows(self, chosen: np.typing.NDArray[np.intp]) -> tuple[Floats, Floats]:
        """The inputs (chosen, features) and the targets (chosen, classes) of some samples."""
        shares = self.shares[chosen].astype(np.float32)
        inputs = np.hstack([self._inputs[chosen], self._photo_inputs[self.photos[chosen]]])
        return inputs, shares / shares.sum(axis=1, keepdims=True)

    def projection(self, network: Network) -> RegionProjection:
        """The network's hidden layer, with the three linear maps folded into it."""
        ends = np.cumsum([projection.matrix.shape[1] for projection in self._projections])
        pairs = list(
            zip(self._projections, np.split(network.hidden_weights, ends[:-1]), strict=True)
        )
        vector, measured, photo = (projection.matrix @ layer for projection, layer in pairs)
        offset = network.hidden_bias - sum(p.mean @ p.matrix @ layer for p, layer in pairs)
        return RegionProjection(vector, measured, photo, offset)


def _labelled_rows(
    embeddings: PatchEmbeddings, mask: Mask, classes: int
) -> tuple[Floats, Floats, Floats]:
    """The vectors, measures and class shares of a photo's labelled patches and regions, by row."""
    present = np.unique(mask[mask != VOID])[:NO_REGION]
    raster = np.where(np.isin(mask, present), np.searchsorted(present, mask), NO_REGION)
    regions = region_features(embeddings, raster.astype(np.uint8))
    vectors = np.vstack([embeddings.patches, unit(regions.vectors[1:])])
    measured = measures(np.vstack([describe_patches(embeddings.colours), regions.descriptors]))
    one_hot = (present[:, None] == np.arange(classes)).astype(np.float32)
    shares = np.vstack([cell_shares(mask, classes, SIDE), one_hot])
    labelled = shares.any(axis=1)
    return vectors[labelled], measured[labelled], shares[labelled]
