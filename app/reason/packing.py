"""Sights and readings in the form that the store keeps."""

import zlib
from collections.abc import Sequence
from typing import cast

import numpy as np

from petrilens.inference.findings import Annotation, Annotations
from petrilens.kb.store.photos import PackedFeatures, StoredAnnotation
from petrilens.vision.sight import DESCRIPTORS, DIMENSIONS, GRID, RegionFeatures, Setting

_TRUTH_DIGITS = 6
_FLOAT = np.dtype("<f4")


def pack_features(features: RegionFeatures) -> PackedFeatures:
    layout = (
        features.labels.astype(np.uint8).tobytes() + features.descriptors.astype(_FLOAT).tobytes()
    )
    return PackedFeatures(
        features.setting,
        features.model,
        features.vectors[:1].tobytes() or None,
        _squeezed(features.vectors[1:].tobytes()) or None,
        zlib.compress(layout),
    )


def unpack_features(packed: PackedFeatures) -> RegionFeatures:
    """With no layout, the labels and descriptors are empty."""
    layout = zlib.decompress(packed.layout) if packed.layout else b""
    vectors = (packed.vector or b"") + _unsqueezed(packed.region_vectors or b"")
    return RegionFeatures(
        cast(Setting, packed.setting),
        packed.model,
        np.frombuffer(layout[: GRID * GRID], np.uint8).reshape(-1, GRID),
        np.frombuffer(layout[GRID * GRID :], _FLOAT).reshape(-1, len(DESCRIPTORS)),
        np.frombuffer(vectors, np.int8).reshape(-1, DIMENSIONS),
    )


def _squeezed(vectors: bytes) -> bytes:
    """A third shorter, as most values are small. Only plain bytes make whole vectors."""
    coder = zlib.compressobj(strategy=zlib.Z_HUFFMAN_ONLY)
    coded = coder.compress(vectors) + coder.flush()
    return coded if len(coded) < len(vectors) and len(coded) % DIMENSIONS else vectors


def _unsqueezed(stored: bytes) -> bytes:
    return zlib.decompress(stored) if len(stored) % DIMENSIONS else stored


def region_shapes(features: RegionFeatures) -> list[tuple[bytes, list[float]]]:
    """Each region's mask and descriptors, for people who query the graph."""
    return [
        (zlib.compress(np.packbits(features.labels == index).tobytes()), row)
        for index, row in enumerate(features.descriptors.astype(float).round(4).tolist())
    ]


def stored_annotations(reading: Annotations) -> list[StoredAnnotation]:
    return [
        StoredAnnotation(
            one.concept,
            round(float(one.truth), _TRUTH_DIGITS),
            one.source,
            None if one.region is None else int(one.region),
            _extent(one),
        )
        for one in reading.annotations
    ]


def _extent(annotation: Annotation) -> list[int] | None:
    if (extent := annotation.extent) is None:
        return None
    return [round(100 * float(number)) for number in (extent.x, extent.y, *extent.box)]


def stored_regions(reading: Annotations) -> Sequence[tuple[str | None, float | None]]:
    return [
        (one.concept or None, round(float(one.truth), _TRUTH_DIGITS)) for one in reading.regions
    ]
