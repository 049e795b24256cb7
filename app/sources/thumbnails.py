"""A tiny copy of the picture, by which `duplicates` knows it at any size."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from petrilens.sources.contract import PhotoFile, Properties, Source

if TYPE_CHECKING:
    from petrilens.inference.recognisers.ensemble import Recognisers
    from petrilens.inference.recognisers.evidence import Evidence

SIDE, COLOUR_SIDE = 32, 4
"""The record holds Y on a square of the first side, then Cb and Cr on one of the second."""


class Thumbnail(Source[bytes]):
    """It needs no model, and names no concept."""

    id = "thumbnail"
    version = "1"
    properties = ("thumbnail",)
    setting = None
    supplementary = True

    def extract(self, photo: PhotoFile) -> bytes:
        from PIL import Image

        small = Image.fromarray(photo.picture.pixels).resize(
            (SIDE, SIDE), Image.Resampling.BILINEAR
        )
        luma, *chroma = small.convert("YCbCr").split()
        return b"".join(
            one.tobytes() for one in (luma, *(c.reduce(SIDE // COLOUR_SIDE) for c in chroma))
        )

    def pack(self, record: bytes) -> Properties:
        return {"thumbnail": record}

    def unpack(self, properties: Properties) -> bytes:
        return bytes(properties.get("thumbnail") or b"")

    def evidence(self, record: bytes, recognisers: Recognisers) -> Evidence:
        return recognisers.from_statements({})

    def affected(
        self, records: Sequence[bytes], concepts: Collection[str], recognisers: Recognisers
    ) -> Sequence[bool]:
        return [False] * len(records)
