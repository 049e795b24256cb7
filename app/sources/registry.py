"""The sources that a library runs. A new one is a module in this package and a line below."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from petrilens.errors import UsageError
from petrilens.sources.classic import ClassicRegions
from petrilens.sources.contract import Properties, Source
from petrilens.sources.embeddings import Embeddings
from petrilens.sources.keywords import FileKeywords
from petrilens.sources.metadata import FileMetadata
from petrilens.sources.objects import Objects
from petrilens.sources.scenes import Scenes
from petrilens.sources.thumbnails import Thumbnail

if TYPE_CHECKING:
    from petrilens.vision.sight import Setting

SOURCES: tuple[Source[Any], ...] = (
    Embeddings(),
    Objects(),
    ClassicRegions(),
    Scenes(),
    Thumbnail(),
    FileKeywords(),
    FileMetadata(),
)


@dataclass(frozen=True)
class Sources:
    """Some sources, in the order in which they run."""

    members: tuple[Source[Any], ...] = SOURCES

    def __iter__(self) -> Iterator[Source[Any]]:
        return iter(self.members)

    def __len__(self) -> int:
        return len(self.members)

    def plus(self, more: Iterable[Source[Any]]) -> Sources:
        """These and `more`, each of which takes the place of a source that has its id."""
        by_id = {source.id: source for source in (*self, *more)}
        for name in by_id:
            if not name.isidentifier():
                raise UsageError(f"A source's id is letters and underscores, not {name!r}.")
        return Sources(tuple(by_id.values()))

    def in_setting(self, setting: Setting) -> Sources:
        """Those that `annotate` runs in a setting."""
        return Sources(tuple(one for one in self if one.setting in (None, setting)))

    def in_scope(self, scope: str) -> Sources:
        """Those whose records belong to a `photo`, or to a `file`."""
        return Sources(tuple(one for one in self if one.scope == scope))

    def outdated(self, versions: Mapping[str, str]) -> Sources:
        """Those whose record is missing or stale, given the versions that a photo has."""
        return Sources(tuple(one for one in self if versions.get(one.id) != one.version))

    def versions(self) -> dict[str, str]:
        """Each source's version, by its id."""
        return {source.id: source.version for source in self}

    def file_properties(self) -> list[str]:
        """The names of the lists that a photo takes from its files."""
        return [name for source in self.in_scope("file") for name in source.properties]

    def present(self, versions: Mapping[str, str], properties: Properties) -> list[Source[Any]]:
        """Those of which a photo has a record, of any version."""
        return [
            source
            for source in self
            if source.id in versions
            or (source.scope == "file" and any(map(properties.get, source.properties)))
        ]
