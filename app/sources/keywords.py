"""The keywords that the user gave a photo in other programs, as a source."""

from typing import TYPE_CHECKING

from petrilens.sources.contract import PhotoFile, Properties, Source

if TYPE_CHECKING:
    from petrilens.inference.recognisers.ensemble import Recognisers
    from petrilens.inference.recognisers.evidence import Evidence


class FileKeywords(Source[tuple[str, ...]]):
    """A keyword, embedded or in a sidecar, confirms the concept that it names."""

    id = "keywords"
    version = "1"
    properties = ("keywords",)
    setting = None
    scope = "file"

    def extract(self, photo: PhotoFile) -> tuple[str, ...]:
        from petrilens.xmp.keywords import user_keywords

        return tuple(sorted(user_keywords(photo.path)))

    def pack(self, record: tuple[str, ...]) -> Properties:
        return {"keywords": list(record)}

    def unpack(self, properties: Properties) -> tuple[str, ...]:
        return tuple(properties.get("keywords") or ())

    def evidence(self, record: tuple[str, ...], recognisers: Recognisers) -> Evidence:
        concepts = filter(None, map(recognisers.lexicon.find, record))
        return recognisers.from_statements(dict.fromkeys(concepts, 0.0))
