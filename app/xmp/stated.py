"""All that is written about one photo, in its file and its XMP sidecars, read once."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from petrilens.errors import UnreadablePhotoError
from petrilens.files.sidecars import Sidecars
from petrilens.vision.io.metadata import Metadata
from petrilens.vision.media import read_metadata
from petrilens.xmp.packet import MalformedXmpError, Packet, read_sidecar


@dataclass(frozen=True)
class Stated:
    """A file's own `metadata` and its `sidecars`. `damaged` says why others were not read."""

    metadata: Metadata
    sidecars: tuple[Packet, ...]
    damaged: Mapping[Path, str]


def read_stated(photo: Path, *, has_sidecars: bool = True) -> Stated:
    """What the file and its sidecars state. An unreadable file states nothing."""
    metadata, sidecars, damaged = Metadata(), [], {}
    with suppress(UnreadablePhotoError):
        metadata = read_metadata(photo)
    for path in Sidecars.beside(photo).existing(photo.name) if has_sidecars else ():
        try:
            sidecars.append(read_sidecar(path))
        except MalformedXmpError as error:
            damaged[path] = str(error)
    return Stated(metadata, tuple(sidecars), damaged)
