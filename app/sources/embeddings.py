"""SigLIP's embeddings of a photo and of its patches, as a source."""

import struct
import zlib
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

import numpy as np

from petrilens.progress import Progress
from petrilens.sources.contract import PhotoFile, Properties, Source
from petrilens.sources.regions import stored_regions
from petrilens.vision.sight import (
    DIMENSIONS,
    MODEL,
    SIDE,
    PatchEmbeddings,
    PhotoEmbeddings,
    RegionFeatures,
)

if TYPE_CHECKING:
    from petrilens.inference.recognisers.ensemble import Recognisers
    from petrilens.inference.recognisers.evidence import Evidence

type Record = PhotoEmbeddings | RegionFeatures
"""Version 1 kept the regions that the knowledge of its day drew, and no patches."""

_HEADER = struct.Struct("<BB?")
"""The number of parts, their rank, and whether they lie side by side."""

_COLOURS = 6


class Embeddings(Source[Record]):
    """One forward pass for each part of a photo. Regions are drawn from it in reasoning."""

    id = "embeddings"
    version = "2"
    properties = ("setting", "model", "vector", "patches", "region_vectors", "layout")

    def prepare(self, progress: Progress) -> None:
        from petrilens.vision.siglip.encoder import shared_encoder

        shared_encoder(progress)

    def extract(self, photo: PhotoFile) -> PhotoEmbeddings:
        from petrilens.vision.siglip.encoder import shared_encoder

        pixels = photo.picture.pixels  # First, so that a broken file loads no model.
        return shared_encoder().embed_parts(pixels)

    def pack(self, record: Record) -> Properties:
        assert isinstance(record, PhotoEmbeddings), "version 1 is only read"
        # The numbers are small and do not repeat, and each block of them gets its own code.
        coder = zlib.compressobj(strategy=zlib.Z_HUFFMAN_ONLY, memLevel=5)
        arrays = (a for p in record.parts for a in (p.vector, p.basis, p.weights.T, p.colours.T))
        numbers = b"".join(array.tobytes() for array in arrays)
        # An only part's vector is the photo's, which is stored anyway.
        body = coder.compress(numbers[DIMENSIONS:] if len(record.parts) == 1 else numbers)
        header = _HEADER.pack(len(record.parts), len(record.parts[0].basis), record.across)
        return dict.fromkeys(self.properties) | {
            "setting": "default",
            "model": MODEL,
            "vector": record.vector.tobytes(),
            "patches": header + body + coder.flush(),
        }

    def unpack(self, properties: Properties) -> Record:
        if not (packed := properties.get("patches")):
            return stored_regions(properties)
        count, rank, across = _HEADER.unpack_from(packed)
        first = properties["vector"] if count == 1 else b""
        numbers = np.frombuffer(first + zlib.decompress(packed[_HEADER.size :]), np.int8)
        ends = np.cumsum([DIMENSIONS, rank * DIMENSIONS, rank * SIDE**2])
        parts = (
            PatchEmbeddings(
                vector,
                weights.reshape(rank, -1).T,
                basis.reshape(rank, -1),
                colours.reshape(_COLOURS, -1).T,
            )
            for part in numbers.reshape(count, -1)
            for vector, basis, weights, colours in [np.split(part, ends)]
        )
        return PhotoEmbeddings(tuple(parts), across)

    def evidence(self, record: Record, recognisers: Recognisers) -> Evidence:
        if isinstance(record, RegionFeatures):
            return recognisers.from_regions(record)
        from petrilens.inference.recognisers import monochrome
        from petrilens.inference.recognisers.evidence import combined

        truths = {monochrome.CONCEPT: monochrome.monochrome_truth(record)}
        colourless = recognisers.from_truths(truths, monochrome.RELATION)
        seen = recognisers.from_embeddings(record)
        return combined([seen, colourless], len(recognisers.hierarchy.places))

    def affected(
        self, records: Sequence[Record], concepts: Collection[str], recognisers: Recognisers
    ) -> Sequence[bool]:
        from petrilens.vision.regions.grouping import patches_of

        photos = [
            PhotoEmbeddings((patches_of(one),)) if isinstance(one, RegionFeatures) else one
            for one in records
        ]
        return recognisers.affected(concepts, photos)
