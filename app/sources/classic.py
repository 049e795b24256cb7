"""The paper's regions and descriptors, as a source."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Self

from petrilens.errors import PetrilensError
from petrilens.sources.contract import PhotoFile
from petrilens.sources.regions import RegionSource
from petrilens.vision.sight import RegionFeatures

if TYPE_CHECKING:
    from petrilens.inference.recognisers.ensemble import Recognisers


class ClassicRegions(RegionSource):
    """Segments by normalized cut, each with the 16 descriptors. It needs no model."""

    id = "classic"
    version = "1"
    setting = "classic"

    def for_knowledge(self, recognisers: Recognisers) -> Self:
        if not recognisers.classic:
            raise PetrilensError(
                "--classic recognises only what it was trained on, and nothing is trained; "
                "run `petrilens load --classic DATASET` first"
            )
        return self

    def extract(self, photo: PhotoFile) -> RegionFeatures:
        from petrilens.vision.regions.ncut import classic_regions

        return classic_regions(photo.picture.pixels)

    def affected(
        self, records: Sequence[RegionFeatures], concepts: Collection[str], recognisers: Recognisers
    ) -> Sequence[bool]:
        """None is: only `load` changes what descriptors mean, and it infers every photo again."""
        return [False] * len(records)
