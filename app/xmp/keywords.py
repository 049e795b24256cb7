"""A photo's keywords, and which of them are the user's own.

Hierarchies say who wrote what, because every photo manager keeps them while some drop fields that
they do not know. A flat keyword is ours when it occurs under our root and in no other hierarchy.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from petrilens.errors import PetrilensError
from petrilens.files.sidecars import Sidecars
from petrilens.vision.io.metadata import Metadata, read_metadata
from petrilens.vision.io.opening import MAX_METADATA_BYTES
from petrilens.xmp.packet import MalformedXmpError, Packet

type Hierarchy = tuple[str, ...]

ROOT = "petrilens"
FLAT = "dc:subject"
LIGHTROOM = "lr:hierarchicalSubject"
DIGIKAM = "digiKam:TagsList"
SEPARATORS = {LIGHTROOM: "|", DIGIKAM: "/"}

_NOT_XML = re.compile("[\0-\x1f\ud800-\udfff\ufffe\uffff]")


def clean(word: str) -> str:
    """A keyword without the characters that XML cannot hold."""
    return _NOT_XML.sub(" ", word).strip()


def is_ours(text: str) -> bool:
    """Whether a hierarchy, with either separator, lies under our root."""
    return re.split(r"[|/]", text, maxsplit=1)[0].strip().casefold() == ROOT


@dataclass(frozen=True)
class Keywords:
    """Those of one file: the flat ones, the user's hierarchies and ours."""

    flat: tuple[str, ...]
    theirs: tuple[Hierarchy, ...]
    ours: tuple[Hierarchy, ...]

    @classmethod
    def of(cls, packet: Packet, more_flat: tuple[str, ...] = ()) -> Self:
        """Those of a packet, and of the other metadata in the same file."""
        theirs: dict[str, Hierarchy] = {}
        ours = []
        for field, separator in SEPARATORS.items():
            for text in packet.items(field):
                hierarchy = tuple(filter(None, map(str.strip, text.split(separator))))
                if is_ours(text):
                    ours.append(hierarchy)
                elif hierarchy:  # "AC/DC" is one word to Lightroom, and its twin two to digiKam.
                    theirs.setdefault("/".join(hierarchy).replace("|", "/"), hierarchy)
        flat = filter(None, map(clean, (*packet.items(FLAT), *more_flat)))
        return cls(tuple(dict.fromkeys(flat)), tuple(theirs.values()), tuple(ours))

    def written_flat(self) -> set[str]:
        """The flat keywords that we wrote: the last word of each of our hierarchies."""
        placed = _words(self.theirs)
        return {path[-1] for path in self.ours if path[-1].casefold() not in placed}

    def user_flat(self) -> list[str]:
        """The user's flat keywords. Lightroom and darktable add our ancestors among them."""
        foreign = _words(self.ours) - _words(self.theirs)
        return [word for word in self.flat if word.casefold() not in foreign and not is_ours(word)]

    def user_hierarchies(self) -> list[Hierarchy]:
        """All of the user's keywords as hierarchies, a loose one being a hierarchy of one."""
        placed = _words(self.theirs)
        loose = [(word,) for word in self.user_flat() if word.casefold() not in placed]
        return [*self.theirs, *loose]


def _words(hierarchies: tuple[Hierarchy, ...]) -> set[str]:
    return {word.casefold() for hierarchy in hierarchies for word in hierarchy}


def user_keywords(path: Path) -> set[str]:
    """The user's keywords, embedded and in sidecars. A part that cannot be read adds none."""
    sources = []
    with suppress(PetrilensError):
        metadata = read_metadata(path)
        if metadata.xmp or metadata.keywords:
            sources.append(Keywords.of(embedded_packet(metadata), metadata.keywords))
    for sidecar in Sidecars.beside(path).existing(path.name):
        with suppress(MalformedXmpError):
            sources.append(Keywords.of(read_sidecar(sidecar)))
    return {
        word
        for keywords in sources
        for word in (*keywords.user_flat(), *(hierarchy[-1] for hierarchy in keywords.theirs))
    }


def embedded_packet(metadata: Metadata) -> Packet:
    """The photo's own XMP, or an empty packet where it has none that parses."""
    with suppress(MalformedXmpError):
        return Packet(metadata.xmp)
    return Packet()


def read_sidecar(path: Path) -> Packet:
    """The packet in a sidecar."""
    try:
        if not path.is_file():
            raise MalformedXmpError("is not a regular file")
        if path.stat().st_size > MAX_METADATA_BYTES:
            raise MalformedXmpError(f"is over the limit of {MAX_METADATA_BYTES // 2**20} MiB")
        return Packet(path.read_bytes())
    except OSError as error:
        raise MalformedXmpError(f"cannot be read ({error.strerror})") from None
