"""What the sources that draw regions share: their record, and how it is stored."""

import zlib
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from petrilens.kb.store.photos import RegionShape
from petrilens.sources.contract import Properties, Source
from petrilens.vision.sight import DESCRIPTORS, DIMENSIONS, GRID, RegionFeatures

if TYPE_CHECKING:
    from petrilens.inference.recognisers.ensemble import Recognisers
    from petrilens.inference.recognisers.evidence import Evidence

_FLOAT = np.dtype("<f4")


class RegionSource(Source[RegionFeatures]):
    """A photo has the regions of one setting only, so these sources share their properties."""

    properties = ("setting", "model", "vector", "region_vectors", "layout")

    def pack(self, record: RegionFeatures) -> Properties:
        labels, descriptors = record.labels.astype(np.uint8), record.descriptors.astype(_FLOAT)
        return {
            "setting": record.setting,
            "model": record.model,
            "vector": record.vectors[:1].tobytes() or None,
            "region_vectors": _compressed(record.vectors[1:].tobytes()) or None,
            "layout": zlib.compress(labels.tobytes() + descriptors.tobytes()),
        }

    def unpack(self, properties: Properties) -> RegionFeatures:
        return stored_regions(properties)

    def region_shapes(self, record: RegionFeatures) -> Sequence[RegionShape]:
        return [
            RegionShape(zlib.compress(np.packbits(record.labels == index).tobytes()), row)
            for index, row in enumerate(record.descriptors.astype(float).round(4).tolist())
        ]

    def evidence(self, record: RegionFeatures, recognisers: Recognisers) -> Evidence:
        return recognisers.from_regions(record)


def stored_regions(properties: Properties) -> RegionFeatures:
    """The regions in a photo's properties, whichever source drew them."""
    layout = zlib.decompress(properties["layout"])
    vectors = _decompressed(properties.get("region_vectors") or b"")
    return RegionFeatures(
        properties["setting"],
        properties["model"],
        np.frombuffer(layout[: GRID * GRID], np.uint8).reshape(-1, GRID),
        np.frombuffer(layout[GRID * GRID :], _FLOAT).reshape(-1, len(DESCRIPTORS)),
        np.frombuffer((properties.get("vector") or b"") + vectors, np.int8).reshape(-1, DIMENSIONS),
    )


def _compressed(vectors: bytes) -> bytes:
    """The vectors, about a third shorter. Only uncompressed ones have a whole vector's length."""
    coder = zlib.compressobj(strategy=zlib.Z_HUFFMAN_ONLY)
    coded = coder.compress(vectors) + coder.flush()
    return coded if len(coded) < len(vectors) and len(coded) % DIMENSIONS else vectors


def _decompressed(stored: bytes) -> bytes:
    return zlib.decompress(stored) if len(stored) % DIMENSIONS else stored
