"""From scored patches to regions."""

from collections.abc import Sequence

import numpy as np
from skimage.measure import label as connected

from petrilens.vision.regions.descriptors import (
    DEVIATIONS,
    MEANS,
    coded_colours,
    describe_by_patches,
    shapes,
)
from petrilens.vision.regions.stuff import spread_stuff
from petrilens.vision.sight import (
    GRID,
    MODEL,
    NO_REGION,
    SIDE,
    Floats,
    Indices,
    PatchEmbeddings,
    PhotoEmbeddings,
    Pixels,
    RegionFeatures,
    quantise,
)

MAX_REGIONS = 14
"""It bounds what a photo takes on disk."""

LEAST_GAIN = 0.35
"""A class gets a region only if its patches, summed, score this much over their second choice."""

LEAST_APART = 8
"""A piece with fewer patches than this joins the largest piece of its class."""

_NONE = np.zeros(0, np.intp)
_CELL_CENTRES = ((np.arange(GRID) + 0.5) * SIDE / GRID - 0.5).clip(0, SIDE - 1)
_ENLARGE = np.maximum(1 - np.abs(_CELL_CENTRES[:, None] - np.arange(SIDE)), 0).astype(np.float32)
_PATCH_OF_CELL = np.arange(SIDE * SIDE).reshape(SIDE, SIDE).repeat(4, axis=0).repeat(4, axis=1)


def draw_regions(
    embeddings: PatchEmbeddings, scores: Floats, stuff: Indices = _NONE, most: int = MAX_REGIONS
) -> RegionFeatures:
    """The regions that patches form, by their best column of the (patches, classes) `scores`.

    The columns `stuff` spread over plain patches, whose own vectors then have little weight.
    """
    scores, given = spread_stuff(embeddings.colours, scores, stuff)
    scores = scores[:, _worthwhile(scores, most)]
    cells = _ENLARGE @ scores.T.reshape(-1, SIDE, SIDE) @ _ENLARGE.T
    labels = _split(cells.argmax(axis=0), most).astype(np.uint8)
    return region_features(embeddings, labels, np.where(given, 0.01, 1).astype(np.float32))


def region_features(
    embeddings: PatchEmbeddings, labels: Pixels, weights: Floats | float = 1
) -> RegionFeatures:
    """The vector and the descriptors of each region of a raster. `weights` is (patches,)."""
    cover = _cover(labels)
    descriptors = describe_by_patches(embeddings.colours, labels, cover)
    # Squaring lets the patches that lie wholly in a region speak for it.
    regions = quantise(embeddings.pooled(cover**2 * weights))
    return RegionFeatures(
        "default", MODEL, labels, descriptors, np.vstack([embeddings.vector, regions])
    )


def patches_of(regions: RegionFeatures) -> PatchEmbeddings:
    """The patches of a photo of which only regions were kept: each mixes those that cover it."""
    cover = _cover(regions.labels).T
    mixed = cover / cover.sum(axis=1, keepdims=True).clip(1) @ regions.descriptors[: cover.shape[1]]
    colours = coded_colours(mixed[:, MEANS], mixed[:, DEVIATIONS])
    basis = regions.vectors[1 : 1 + cover.shape[1]]
    return PatchEmbeddings(regions.vectors[0], cover.astype(np.int8), basis, colours)


def stitched(
    parts: Sequence[RegionFeatures], whole: PhotoEmbeddings
) -> tuple[RegionFeatures, Indices]:
    """The regions of a long image, and which of its parts' regions are wide enough to be kept."""
    firsts = np.cumsum([0, *(len(part.descriptors) for part in parts[:-1])])
    axis, count = int(whole.across), len(parts)
    joined = np.concatenate([p.labels + n for p, n in zip(parts, firsts, strict=True)], axis)
    squeezed = joined.take(np.arange(GRID) * count + count // 2, axis)
    kept, labels = np.unique(squeezed, return_inverse=True)
    raster = labels.astype(np.uint8)
    colours = np.vstack([part.descriptors for part in parts])[kept, MEANS.start :]
    vectors = np.vstack([whole.vector, np.vstack([part.vectors[1:] for part in parts])[kept]])
    descriptors = np.hstack([shapes(raster, len(kept)), colours])
    return RegionFeatures("default", MODEL, raster, descriptors, vectors), kept


def _cover(labels: Pixels) -> Floats:
    """(regions, patches): how many cells of each patch each region has."""
    inside = labels != NO_REGION
    pairs = labels[inside].astype(np.intp) * SIDE**2 + _PATCH_OF_CELL[inside]
    regions = int(labels[inside].max()) + 1 if inside.any() else 0
    counts = np.bincount(pairs, minlength=regions * SIDE**2)
    return counts.reshape(regions, SIDE**2).astype(np.float32)


def _worthwhile(scores: Floats, most: int) -> Indices:
    """The classes to draw. Those that add the least are dropped, one at a time."""
    kept = np.unique(scores.argmax(axis=1))
    while len(kept) > 1:
        rivals = scores[:, kept]
        second, best = np.partition(rivals, -2, axis=1)[:, -2:].T
        gains = np.bincount(rivals.argmax(axis=1), best - second, len(kept))
        if gains.min() >= LEAST_GAIN and len(kept) <= most:
            break
        kept = np.delete(kept, gains.argmin())
    return kept


def _split(classes: Indices, most: int) -> Indices:
    """A region for each class, largest first, and one for each further large piece of it."""
    pieces = connected(classes + 1) - 1
    sizes = np.bincount(pieces.ravel())
    class_of = np.zeros(len(sizes), np.intp)
    class_of[pieces] = classes
    spare = most - len(np.unique(class_of))
    first: dict[np.intp, int] = {}
    region_of = np.zeros(len(sizes), np.intp)
    count = 0
    for piece in np.argsort(-sizes, kind="stable"):
        again = class_of[piece] in first
        if again and (spare <= 0 or sizes[piece] < LEAST_APART * (GRID // SIDE) ** 2):
            region_of[piece] = first[class_of[piece]]
        else:
            first.setdefault(class_of[piece], count)
            region_of[piece], count, spare = count, count + 1, spare - again
    return np.asarray(region_of[pieces])
