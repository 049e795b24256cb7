"""What a source of evidence is: one way of perceiving a photo."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from petrilens.progress import Progress

if TYPE_CHECKING:
    from petrilens.inference.recognisers.ensemble import Recognisers
    from petrilens.inference.recognisers.evidence import Evidence
    from petrilens.vision.sight import Picture, Setting
    from petrilens.xmp.stated import Stated

type Properties = Mapping[str, Any]
"""A record as the properties of a node: bytes, text, numbers, or lists of text."""


@dataclass(frozen=True)
class PhotoFile:
    """A photo's file, whose decoded pixels all sources share."""

    path: Path
    has_sidecars: bool = True
    """False where a scan has seen that there are none."""

    @cached_property
    def stated(self) -> Stated:
        """The file's own metadata, and its XMP sidecars."""
        from petrilens.xmp.stated import read_stated

        return read_stated(self.path, has_sidecars=self.has_sidecars)

    @cached_property
    def picture(self) -> Picture:
        """The upright pixels. Raises `UnreadablePhotoError` if there are none."""
        from petrilens.xmp.orientation import read_upright

        return read_upright(self.path)

    def at_least(self, side: int) -> Picture:
        """`picture`, or a second decoding if that one was reduced below this shorter `side`."""
        from petrilens.xmp.orientation import read_upright

        picture = self.picture
        enough = min(picture.pixels.shape[:2]) >= min(side, picture.width, picture.height)
        return picture if enough else read_upright(self.path, side)


class Source[Record](ABC):
    """Extracts a record from each photo once, and turns it into evidence whenever asked.

    A source is an immutable value that can be pickled, as Dask workers are sent it. Its module
    imports heavy libraries only inside methods, so that a run with nothing to do stays quick.
    """

    id: ClassVar[str]
    """Its name in the graph: lower-case letters and underscores."""

    version: ClassVar[str]
    """Changing it makes `annotate` extract again. Until then the older records give evidence,
    so `unpack` must read those of every version. What it cannot read belongs to a new `id`."""

    properties: ClassVar[tuple[str, ...]]
    """The node's properties that hold its record."""

    setting: ClassVar[Setting | None] = "default"
    """The one setting in which it runs, or None for both."""

    quick: ClassVar[bool] = True
    """Whether `annotate --quick` runs it."""

    supplementary: ClassVar[bool] = False
    """Whether a photo that lacks only this record counts as annotated already."""

    scope: ClassVar[Literal["photo", "file"]] = "photo"
    """A `photo` record is extracted once for all copies. A `file` record is extracted whenever
    a file or its sidecar changes, without `prepare`; it is packed as lists of text, and a photo
    has the union of its files' lists."""

    def check(self, recognisers: Recognisers) -> None:  # noqa: B027 - most sources need nothing
        """Raise a `PetrilensError` if this knowledge can make nothing of the source's records."""

    def prepare(self, progress: Progress) -> None:  # noqa: B027 - most sources have no model
        """Download and load what `extract` needs, so that the wait can be reported."""

    @abstractmethod
    def extract(self, photo: PhotoFile) -> Record:
        """The record of a photo. It is called from several threads."""

    @abstractmethod
    def pack(self, record: Record) -> Properties:
        """A value for each of `properties`, or None."""

    @abstractmethod
    def unpack(self, properties: Properties) -> Record:
        """The record in a photo's properties, of which those that were packed empty are absent."""

    @abstractmethod
    def evidence(self, record: Record, recognisers: Recognisers) -> Evidence:
        """The tokens that a record puts on the net. It reads no file."""

    def affected(
        self, records: Sequence[Record], concepts: Collection[str], recognisers: Recognisers
    ) -> Sequence[bool]:
        """Whether each record can put a token on any of the concepts, which were just changed."""
        places = recognisers.places(concepts)
        return [self.evidence(record, recognisers).marks(places) for record in records]
