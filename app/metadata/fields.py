"""A photo's fields by their XMP names, wherever they are written."""

import re
from collections.abc import Iterator

from petrilens.xmp.copies import read_copies
from petrilens.xmp.fields import mapped_fields, seal
from petrilens.xmp.packet import Packet, embedded_packet
from petrilens.xmp.stated import Stated

MAX_TEXT = 4000
"""Characters that are kept of one field."""

_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff]")


class Fields:
    """A sidecar counts before the file's XMP, that before its IPTC, and that before its Exif."""

    def __init__(self, stated: Stated) -> None:
        self.metadata = stated.metadata
        self.sidecars = [one for one in stated.sidecars if not _holds_only_copies(one)]
        self.embedded = [embedded_packet(self.metadata)] if self.metadata.xmp else []
        self._mapped = mapped_fields(self.metadata)

    @property
    def packets(self) -> list[Packet]:
        return [*self.sidecars, *self.embedded]

    def texts(self, *names: str) -> Iterator[str]:
        """Yield the texts of any of the fields, those that count most first."""
        for packet in self.packets:
            yield from (text for name in names for text in packet.items(name))
        yield from (text for name in names for text in self._mapped.get(name, ()))

    def first(self, *names: str) -> str:
        """The text that counts most, or an empty one."""
        return tidy(next(self.texts(*names), ""))


def tidy(text: str) -> str:
    """A text that can be stored and printed."""
    return _UNPRINTABLE.sub(" ", text[:MAX_TEXT].replace("\r\n", "\n")).strip()


def _holds_only_copies(sidecar: Packet) -> bool:
    """Whether an export copied all its fields from the photo, which may have changed since."""
    copies = read_copies(sidecar)
    return bool(copies) and seal(sidecar) in copies
