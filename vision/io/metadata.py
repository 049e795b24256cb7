"""What a photo's file says about it: the Exif, IPTC and XMP that Exiv2 finds in it."""

import mmap
import re
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, BinaryIO

import exiv2
import pillow_heif

from petrilens.vision.io.formats import container_of
from petrilens.vision.io.opening import MAX_METADATA_BYTES, head_of

_TEXTS = {
    "Image": "Orientation Make Model UniqueCameraModel DateTime DateTimeOriginal ImageDescription "
    "Artist Copyright Rating XPTitle XPComment XPAuthor XPKeywords XPSubject",
    "Photo": "DateTimeOriginal SubSecTimeOriginal OffsetTimeOriginal DateTimeDigitized "
    "OffsetTimeDigitized UserComment LensModel",
    "GPSInfo": "GPSLatitude GPSLatitudeRef GPSLongitude GPSLongitudeRef GPSAltitude "
    "GPSAltitudeRef GPSStatus",
}
_EXIF_KEYS = frozenset(f"Exif.{group}.{name}" for group in _TEXTS for name in _TEXTS[group].split())
_IPTC_GROUP = "Iptc.Application2."
_XMP_PACKET = re.compile(rb"<x:xmpmeta\b.*?</x:xmpmeta>", re.S)

# Exiv2's XMP parser registers namespaces in a table that all threads share, with no lock.
_EXIV2_LOCK = threading.Lock()
exiv2.LogMsg.setLevel(exiv2.LogMsg.Level.mute)


@dataclass(frozen=True)
class Metadata:
    """What a file says of its photo or video.

    `exif` and `iptc` hold texts by Exiv2's names of their tags, such as `Artist` and `City`. A
    number is as Exiv2 prints it: 48/1 51/1 0/1. `video` holds FFmpeg's tags.
    """

    xmp: bytes = b""
    exif: Mapping[str, str] = field(default_factory=dict)
    iptc: Mapping[str, Sequence[str]] = field(default_factory=dict)
    video: Mapping[str, str] = field(default_factory=dict)

    @property
    def orientation(self) -> int:
        """Exif's orientation, 1 to 8."""
        stated = self.exif.get("Orientation", "")
        return int(stated) if stated in tuple("12345678") else 1

    @property
    def keywords(self) -> list[str]:
        """Those outside the XMP packet: IPTC's, those of Windows, and a video's."""
        windows = self.exif.get("XPKeywords", "").split(";")
        video = re.split("[,;]", self.video.get("keywords", ""))
        return list(filter(None, [*self.iptc.get("Keywords", ()), *windows, *video]))


def photo_metadata(file: BinaryIO) -> Metadata:
    """The metadata of an open photo. A damaged block counts as absent: the pixels still serve."""
    container = container_of(head_of(file))
    if container == "heif":  # Exiv2 misses these blocks in what libheif or exiftool has written.
        with suppress(Exception):
            file.seek(0)
            info = pillow_heif.open_heif(file).info
            exif = (info.get("exif") or b"").removeprefix(b"Exif\0\0")
            return Metadata(info.get("xmp") or b"", _by_exiv2(exif).exif)
    # Given a name, Exiv2 would take some for addresses to download from.
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        if container == "gif":  # Exiv2 reads nothing of a GIF.
            start = content.find(b"XMP DataXMP")
            packet = _XMP_PACKET.search(content, start, start + MAX_METADATA_BYTES)
            return Metadata(packet[0] if packet and start >= 0 else b"")
        return _by_exiv2(content)


def _by_exiv2(content: bytes | mmap.mmap) -> Metadata:
    with _EXIV2_LOCK, suppress(exiv2.Exiv2Error, RuntimeError, OverflowError, IndexError):
        image = exiv2.ImageFactory.open(content)
        with suppress(exiv2.Exiv2Error):  # What it read before the damage is kept.
            image.readMetadata()
        return Metadata(_bytes(image.xmpPacket()), _exif(image.exifData()), _iptc(image.iptcData()))
    return Metadata()


def _exif(data: Any) -> dict[str, str]:
    found = {
        key.rpartition(".")[2]: text
        for datum in data
        if (key := datum.key()) in _EXIF_KEYS and (text := _exif_text(key, datum))
    }
    if "LensModel" not in found and (lens := exiv2.lensName(data)):
        name = _text(lens.print(data))  # From the maker's note, where it is often a number.
        found |= {"LensModel": name} if "mm" in name else {}
    return found


def _exif_text(key: str, datum: Any) -> str:
    if key.startswith("Exif.Image.XP"):
        text = _raw(datum).decode("utf-16-le", "ignore")
    elif key.endswith("UserComment"):  # Its first eight bytes name its encoding, but no byte order.
        code, data = _raw(datum)[:8], _raw(datum)[8:]
        is_big = data.startswith(b"\xfe\xff") or data[::2].count(0) > data[1::2].count(0)
        encoding = "utf-16-be" if is_big else "utf-16-le"
        text = data.decode(encoding, "ignore") if code == b"UNICODE\0" else _text(data)
    else:
        text = _text(datum.toString())
    return text.strip("\0 \ufeff")


def _iptc(data: Any) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for datum in data:
        if (key := datum.key()).startswith(_IPTC_GROUP) and (text := _text(datum.toString())):
            found.setdefault(key.removeprefix(_IPTC_GROUP), []).append(text)
    return found


def _raw(datum: Any) -> bytes:
    """The bytes of a tag, or none if its writer gave it a type of wider numbers."""
    return bytes(datum.value().data()) if datum.size() and datum.typeSize() == 1 else b""


def _bytes(text: str | bytes) -> bytes:
    """The bytes of one of Exiv2's strings."""
    return text.encode(errors="surrogateescape") if isinstance(text, str) else text


def _text(value: str | bytes) -> str:
    """Exif's or IPTC's text. Its encoding is seldom stated: UTF-8, or that of Windows."""
    try:
        return _bytes(value).decode()
    except UnicodeDecodeError:
        return _bytes(value).decode("cp1252", "replace")
