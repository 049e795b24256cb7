"""What a file says of its photo, as a source: date, people, location, caption, camera, rating."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from petrilens.kb.descriptions import Description
from petrilens.sources.contract import PhotoFile, Properties, Source

if TYPE_CHECKING:
    from petrilens.inference.recognisers.ensemble import Recognisers
    from petrilens.inference.recognisers.evidence import Evidence


class FileMetadata(Source[Description]):
    """It names no concept. Its facts reach the net through the filters in rules."""

    id = "metadata"
    version = "1"
    properties = ("metadata",)
    setting = None
    scope = "file"

    def extract(self, photo: PhotoFile) -> Description:
        from petrilens.metadata.description import describe

        return describe(photo.path, photo.stated, has_sidecars=photo.has_sidecars)

    def pack(self, record: Description) -> Properties:
        return {"metadata": record.texts()}

    def unpack(self, properties: Properties) -> Description:
        return Description.of(properties.get("metadata"))

    def evidence(self, record: Description, recognisers: Recognisers) -> Evidence:
        return recognisers.from_statements({})

    def affected(
        self, records: Sequence[Description], concepts: Collection[str], recognisers: Recognisers
    ) -> Sequence[bool]:
        return [False] * len(records)
