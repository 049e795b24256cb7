"""The classic setting's regions: normalized cut (Shi and Malik), then the 16 descriptors.

The graph's nodes are a few hundred superpixels of the stored raster, few enough for a dense
eigensolver, which is quick and needs no random start.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh
from skimage.segmentation import slic

from petrilens.vision.regions.descriptors import Doubles, describe, sample_colours, to_lab
from petrilens.vision.sight import DIMENSIONS, GRID, NO_REGION, Indices, Pixels, RegionFeatures

MODEL = "normalized-cut-1"

SMALLEST = 0.02
"""The paper keeps only the segments that cover more than this share of the photo."""

SUPERPIXELS = 196
COMPACTNESS = 0.15

LIGHTNESS = 0.6
"""Shadows change L within one object, so L counts for less than a and b."""

COLOUR_SCALE = 12.0
"""The Lab distance at which the affinity of two neighbours has fallen to 1/e."""

LEAST_AFFINITY = 1e-4
"""Keeps every node attached, however much it differs from its neighbours."""

MAX_NCUT = 0.04
"""A segment is split for as long as its best normalized cut costs less than this."""


def classic_regions(pixels: Pixels) -> RegionFeatures:
    """A photo's regions and their descriptors. It always has at least one."""
    labels = keep_large(segment(pixels))
    vectors = np.zeros((0, DIMENSIONS), dtype=np.int8)
    return RegionFeatures(
        "classic", MODEL, labels, describe(sample_colours(pixels), labels), vectors
    )


def keep_large(segments: NDArray[np.integer]) -> Pixels:
    """The 2% rule. What stays becomes regions 0..n−1; if nothing does, the photo is one."""
    large = np.bincount(segments.ravel()) > SMALLEST * segments.size
    if not large.any():
        return np.zeros(segments.shape, dtype=np.uint8)
    return np.asarray(np.where(large, np.cumsum(large) - 1, NO_REGION)[segments], dtype=np.uint8)


def segment(pixels: Pixels) -> Indices:
    """The segment of each raster cell."""
    lab = to_lab(pixels, GRID, GRID) * np.array([LIGHTNESS, 1, 1])
    nodes = slic(lab, SUPERPIXELS, COMPACTNESS, max_num_iter=5, convert2lab=False, start_label=0)
    areas = np.bincount(nodes.ravel())
    channels = lab.reshape(-1, 3).T
    colours = np.column_stack([np.bincount(nodes.ravel(), c) / areas for c in channels])
    segments = np.zeros(len(areas), dtype=np.intp)
    for number, members in enumerate(_cut(_affinities(nodes, colours), areas / nodes.size)):
        segments[members] = number
    return np.asarray(segments[nodes])


def _affinities(nodes: Indices, colours: Doubles) -> Doubles:
    """The graph: the border that two superpixels share, times the likeness of their colours."""
    border = np.zeros((len(colours),) * 2)
    np.add.at(border, (nodes[1:], nodes[:-1]), 1)
    np.add.at(border, (nodes[:, 1:], nodes[:, :-1]), 1)
    a, b = np.nonzero(border)
    distance = np.linalg.norm(colours[a] - colours[b], axis=1)
    border[a, b] *= np.exp(-((distance / COLOUR_SCALE) ** 2)) + LEAST_AFFINITY
    return border + border.T


def _cut(affinities: Doubles, areas: Doubles) -> Iterator[Indices]:
    """Split in two again and again, and give the nodes of each final segment."""
    pending = [np.arange(len(areas))]
    while pending:
        members = pending.pop()
        if len(members) > 1 and areas[members].sum() > SMALLEST:
            side, cost = best_cut(affinities[np.ix_(members, members)])
            if cost < MAX_NCUT:
                pending += [members[side], members[~side]]
                continue
        yield members


def best_cut(affinities: Doubles) -> tuple[NDArray[np.bool_], float]:
    """One side of the best cut along the second eigenvector of (D − W)y = λDy, and its cost.

    Ncut(A, B) = cut(A, B) / assoc(A, V) + cut(A, B) / assoc(B, V). Running sums give it for every
    threshold on the eigenvector at once.
    """
    count, degree = len(affinities), affinities.sum(axis=1)
    scale = degree**-0.5
    # Taking out the first eigenvector, which is known, keeps the second apart from it even when
    # the graph is in pieces and their eigenvalues are equal.
    first = np.sqrt(degree / degree.sum())
    matrix = affinities * scale * scale[:, None] - 2 * np.outer(first, first)
    _, vectors = eigh(matrix, subset_by_index=(count - 1, count - 1), check_finite=False)
    order = np.argsort(vectors[:, 0] * scale, kind="stable")
    ordered = affinities[np.ix_(order, order)]
    within = np.cumsum(2 * np.tril(ordered).sum(axis=1) - ordered.diagonal())[:-1]
    assoc = np.cumsum(degree[order])[:-1]
    costs = (assoc - within) * (1 / assoc + 1 / (degree.sum() - assoc))
    side = np.zeros(count, dtype=bool)
    side[order[: costs.argmin() + 1]] = True
    return side, float(costs.min())
