"""The paper's regions and descriptors, as a source."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from petrilens.errors import PetrilensError
from petrilens.sources.contract import PhotoFile, Properties, Source
from petrilens.sources.regions import packed_layout, stored_regions
from petrilens.vision.sight import RegionFeatures

if TYPE_CHECKING:
    from petrilens.inference.recognisers.ensemble import Recognisers
    from petrilens.inference.recognisers.evidence import Evidence


class ClassicRegions(Source[RegionFeatures]):
    """Segments by normalized cut, each with the 16 descriptors. It needs no model."""

    id = "classic"
    version = "1"
    properties = ("setting", "model", "layout")
    setting = "classic"

    def check(self, recognisers: Recognisers) -> None:
        if not recognisers.classic:
            raise PetrilensError(
                "--classic recognises only what it was trained on, and nothing is trained; "
                "run `petrilens load --classic DATASET` first"
            )

    def extract(self, photo: PhotoFile) -> RegionFeatures:
        from petrilens.vision.regions.ncut import classic_regions

        return classic_regions(photo.picture.pixels)

    def pack(self, record: RegionFeatures) -> Properties:
        return {"setting": record.setting, "model": record.model, "layout": packed_layout(record)}

    def unpack(self, properties: Properties) -> RegionFeatures:
        return stored_regions(properties)

    def evidence(self, record: RegionFeatures, recognisers: Recognisers) -> Evidence:
        return recognisers.from_regions(record)

    def affected(
        self, records: Sequence[RegionFeatures], concepts: Collection[str], recognisers: Recognisers
    ) -> Sequence[bool]:
        """None is: only `load` changes what descriptors mean, and it infers every photo again."""
        return [False] * len(records)
