"""SigLIP's embeddings of a photo and of its regions, as a source."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from petrilens.progress import Progress
from petrilens.sources.contract import PhotoFile
from petrilens.sources.regions import RegionSource
from petrilens.vision.sight import RegionFeatures

if TYPE_CHECKING:
    from petrilens.inference.recognisers.ensemble import Recognisers


@dataclass(frozen=True)
class Embeddings(RegionSource):
    """One forward pass, whose patches are grouped into regions by the `recognisers`' classes."""

    id = "embeddings"
    version = "1"

    recognisers: Recognisers | None = None

    def for_knowledge(self, recognisers: Recognisers) -> Self:
        return replace(self, recognisers=recognisers)

    def prepare(self, progress: Progress) -> None:
        from petrilens.vision.siglip.encoder import shared_encoder

        shared_encoder(progress)

    def extract(self, photo: PhotoFile) -> RegionFeatures:
        from petrilens.vision.siglip.encoder import shared_encoder

        assert self.recognisers, "`for_knowledge` comes first"
        return self.recognisers.segment(shared_encoder().embed(photo.picture.pixels))

    def affected(
        self, records: Sequence[RegionFeatures], concepts: Collection[str], recognisers: Recognisers
    ) -> Sequence[bool]:
        return [bool(flag) for flag in recognisers.affected(concepts, records)]
