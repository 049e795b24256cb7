"""The arrays that vision gives the other layers: pixels, embeddings and region features."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float32]
type Flags = NDArray[np.bool_]
type Indices = NDArray[np.intp]
type Pixels = NDArray[np.uint8]
type Setting = Literal["default", "classic"]

GRID = 56
"""Masks are stored on a GRID × GRID raster stretched over the upright photo."""

NO_REGION = 255
"""The label of a raster cell that lies in no region."""

MODEL = "siglip2-base-patch16-224/1"
"""Stored with every vector. The number counts changes of ours that make old vectors useless."""

DIMENSIONS = 768

SIDE = 14
"""The model sees a photo as SIDE × SIDE patches."""

PATCH_HEIGHTS = ((np.arange(SIDE, dtype=np.float32) + 0.5) / SIDE).repeat(SIDE)[:, None]
"""The descriptor y of each patch, as a column."""

DESCRIPTORS = (
    "size", "x", "y", "width", "height", "boundary", "convexity",
    "l_mean", "a_mean", "b_mean", "l_std", "a_std", "b_std", "l_skew", "a_skew", "b_skew",
)  # fmt: skip
"""Size, position and extent are fractions of the photo; y grows downward."""


@dataclass(frozen=True)
class Picture:
    """A decoded photo: upright sRGB `pixels`, perhaps reduced from `width` × `height`.

    The frame that stands for a video has its `duration`, in seconds.
    """

    pixels: Pixels
    width: int
    height: int
    duration: float | None = None


@dataclass(frozen=True, eq=False)
class PatchEmbeddings:
    """The output of one forward pass as it is stored, before any knowledge is applied.

    `vector` (dimensions,) is the whole photo's embedding. Each patch's, in reading order, is its
    row of `weights` (SIDE², rank) over the directions in `basis` (rank, dimensions). `colours`
    (SIDE², 6) codes the mean and the spread of its Lab colour.
    """

    vector: NDArray[np.int8]
    weights: NDArray[np.int8]
    basis: NDArray[np.int8]
    colours: NDArray[np.int8]

    def factors(self) -> tuple[Floats, Floats]:
        """(SIDE², rank) and (rank, dimensions), whose product is each patch's unit vector."""
        weights, basis = self.weights.astype(np.float32), unit(self.basis)
        lengths = np.sqrt(np.maximum(np.vecdot(weights @ (basis @ basis.T), weights), 1e-12))
        return weights / lengths[:, None], basis

    @property
    def patches(self) -> Floats:
        """(SIDE², dimensions): each patch's unit vector."""
        return np.asarray(np.matmul(*self.factors()))

    def pooled(self, shares: Floats) -> Floats:
        """(rows, dimensions): the patches, summed by each row of the (rows, SIDE²) `shares`."""
        weights, basis = self.factors()
        return np.asarray(shares @ weights @ basis)


@dataclass(frozen=True, eq=False)
class PhotoEmbeddings:
    """The embeddings of a photo's equal parts. Only a long image has more than one.

    They lie side by side if `across`, and else one below the other.
    """

    parts: tuple[PatchEmbeddings, ...]
    across: bool = True

    @property
    def vector(self) -> NDArray[np.int8]:
        """(dimensions,): the embedding of the whole."""
        return quantise(unit(np.array([part.vector for part in self.parts])).sum(axis=0))


@dataclass(frozen=True, eq=False)
class Detections:
    """What the detector found, best first: `classes` and `scores` (detections,), and `boxes`.

    Those are (detections, 4): x0, y0, x1, y1 in 0..1.
    """

    classes: NDArray[np.uint8]
    scores: Floats
    boxes: Floats


@dataclass(frozen=True, eq=False)
class RegionFeatures:
    """A photo's regions, with all that recognition needs of them.

    `labels` (GRID, GRID) holds each cell's region, and `descriptors` is (regions, 16). `vectors`
    (1 + regions, dimensions) holds the whole photo's embedding, then each region's; it has no rows
    in the classic setting. Only a vector's direction counts.
    """

    setting: Setting
    model: str
    labels: Pixels
    descriptors: Floats
    vectors: NDArray[np.int8]


def quantise(vectors: Floats) -> NDArray[np.int8]:
    """Vectors as they are stored, each scaled to fill int8."""
    peak = np.maximum(np.abs(vectors).max(axis=-1, keepdims=True), 1e-12)
    return np.asarray(np.rint(vectors * (127 / peak)), dtype=np.int8)


def unit(vectors: NDArray[np.generic]) -> Floats:
    """Vectors of length 1."""
    floats = vectors.astype(np.float32)
    floats /= np.maximum(np.sqrt(np.einsum("...i,...i", floats, floats)), 1e-12)[..., None]
    return floats
