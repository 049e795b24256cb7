"""Regions as the graph stores them: in a photo's record, and as nodes."""

import zlib
from collections.abc import Sequence

import numpy as np

from petrilens.sources.contract import Properties
from petrilens.vision.sight import DESCRIPTORS, DIMENSIONS, GRID, NO_REGION, Pixels, RegionFeatures

_FLOAT = np.dtype("<f4")


def packed_layout(regions: RegionFeatures) -> bytes:
    """The property `layout`: the raster of labels, then the descriptors."""
    labels, descriptors = regions.labels.astype(np.uint8), regions.descriptors.astype(_FLOAT)
    return zlib.compress(labels.tobytes() + descriptors.tobytes())


def stored_regions(properties: Properties) -> RegionFeatures:
    """The regions in a photo's properties: classic ones, or those of the embeddings' version 1."""
    layout = zlib.decompress(properties["layout"])
    vectors = properties.get("region_vectors") or b""
    if len(vectors) % DIMENSIONS:  # Only uncompressed ones have a whole vector's length.
        vectors = zlib.decompress(vectors)
    return RegionFeatures(
        properties["setting"],
        properties["model"],
        np.frombuffer(layout[: GRID * GRID], np.uint8).reshape(-1, GRID),
        np.frombuffer(layout[GRID * GRID :], _FLOAT).reshape(-1, len(DESCRIPTORS)),
        np.frombuffer((properties.get("vector") or b"") + vectors, np.int8).reshape(-1, DIMENSIONS),
    )


def packed_mask(labels: Pixels, region: int) -> bytes:
    """The property `mask` of a `Region` node."""
    return zlib.compress(np.packbits(labels == region).tobytes())


def raster(masks: Sequence[bytes | None]) -> Pixels:
    """(GRID, GRID): each cell's region, from the `mask` of each."""
    labels = np.full(GRID * GRID, NO_REGION, np.uint8)
    for region, mask in enumerate(masks):
        if mask:
            labels[np.unpackbits(np.frombuffer(zlib.decompress(mask), np.uint8)) > 0] = region
    return labels.reshape(GRID, GRID)
