"""From scored patches to regions."""

import numpy as np
from skimage.measure import label as connected

from petrilens.vision.regions.descriptors import describe, sample_colours
from petrilens.vision.regions.stuff import spread_stuff
from petrilens.vision.sight import (
    GRID,
    NO_REGION,
    SIDE,
    Floats,
    Indices,
    PatchEmbeddings,
    Pixels,
    RegionFeatures,
    quantise,
    unit,
)
from petrilens.vision.siglip.checkpoint import MODEL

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
    embeddings: PatchEmbeddings, scores: Floats, stuff: Indices = _NONE
) -> RegionFeatures:
    """The regions that patches form, by their best column of the (patches, classes) `scores`.

    The columns `stuff` spread over plain patches, whose own vectors then have little weight.
    """
    colours = sample_colours(embeddings.pixels)
    scores, given = spread_stuff(colours, scores, stuff)
    scores = scores[:, _worthwhile(scores)]
    cells = _ENLARGE @ scores.T.reshape(-1, SIDE, SIDE) @ _ENLARGE.T
    labels = _split(cells.argmax(axis=0)).astype(np.uint8)
    return region_features(embeddings, colours, labels, np.where(given, 0.01, 1).astype(np.float32))


def region_features(
    embeddings: PatchEmbeddings, colours: Floats, labels: Pixels, weights: Floats | float = 1
) -> RegionFeatures:
    """The vector and the descriptors of each region of a raster. `weights` is (patches,)."""
    descriptors = describe(colours, labels)
    cover = np.zeros((NO_REGION + 1, SIDE * SIDE), np.float32)
    np.add.at(cover, (labels, _PATCH_OF_CELL), 1)
    # Squaring lets the patches that lie wholly in a region speak for it.
    regions = quantise(cover[: len(descriptors)] ** 2 * weights @ unit(embeddings.patches))
    return RegionFeatures(
        "default", MODEL, labels, descriptors, np.vstack([embeddings.vector, regions])
    )


def _worthwhile(scores: Floats) -> Indices:
    """The classes to draw. Those that add the least are dropped, one at a time."""
    kept = np.unique(scores.argmax(axis=1))
    while len(kept) > 1:
        rivals = scores[:, kept]
        second, best = np.partition(rivals, -2, axis=1)[:, -2:].T
        gains = np.bincount(rivals.argmax(axis=1), best - second, len(kept))
        if gains.min() >= LEAST_GAIN and len(kept) <= MAX_REGIONS:
            break
        kept = np.delete(kept, gains.argmin())
    return kept


def _split(classes: Indices) -> Indices:
    """A region for each class, largest first, and one for each further large piece of it."""
    pieces = connected(classes + 1) - 1
    sizes = np.bincount(pieces.ravel())
    class_of = np.zeros(len(sizes), np.intp)
    class_of[pieces] = classes
    spare = MAX_REGIONS - len(np.unique(class_of))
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
