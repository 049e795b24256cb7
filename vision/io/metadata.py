"""What a photo's file says about it: orientation, capture date, XMP and keywords."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from io import SEEK_END, BytesIO
from pathlib import Path
from typing import Any, BinaryIO

from PIL import ExifTags, Image, ImageFile, IptcImagePlugin

from petrilens.vision.io.containers import boxes, raf_preview, read_span, tiff_directory
from petrilens.vision.io.formats import container_of
from petrilens.vision.io.opening import MAX_METADATA_BYTES, head_of, open_image, open_photo

_Tag = ExifTags.Base
_IPTC_KEYWORDS = (2, 25)
_XMP_BOX = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")
_DATE = re.compile(
    r"\s*(\d{4})[-:/.](\d\d)[-:/.](\d\d)(?:[ T](\d\d)[:.](\d\d)(?:[:.](\d\d)(?:\.\d+)?)?)?"
    r"(Z|[-+]\d\d:\d\d)?"
)
_XMP_DATES = tuple(
    re.compile(name + rb"""\s*(?:=\s*["']|>)([^"'<]{10,40})""")
    for name in (rb":DateTimeOriginal", rb"photoshop:DateCreated", rb":CreateDate")
)


@dataclass(frozen=True)
class Metadata:
    """What a file says of its photo.

    `orientation` is Exif's, 1 to 8. `taken` is by the camera's clock, and `zone` is its UTC offset.

    `keywords` are those outside the XMP packet: IPTC's and those of Windows.
    """

    orientation: int = 1
    taken: datetime | None = None
    zone: str = ""
    xmp: bytes = b""
    keywords: tuple[str, ...] = ()


def read_metadata(path: Path) -> Metadata:
    """A file's metadata, with no pixel decoded."""
    with open_photo(path) as file:
        return file_metadata(file)


def file_metadata(file: BinaryIO) -> Metadata:
    """The metadata of an open file, also of a RAW that Pillow cannot open."""
    match container_of(head_of(file)):
        case "tiff" | "raw":
            return _tiff_metadata(file)
        case "cr3":
            return _cr3_metadata(file)
        case "raf":
            file = BytesIO(raf_preview(file))
        case None:
            return Metadata()
    with open_image(file) as image:
        return metadata_of(image)


def metadata_of(image: ImageFile.ImageFile) -> Metadata:
    """The metadata of an open image. A damaged block counts as absent: the pixels still serve."""
    tags: dict[int, Any] = {_Tag.XMLPacket: image.info.get("xmp")}
    with suppress(Exception):
        # PNG's own getexif would decode the whole image to look behind it.
        exif = Image.Image.getexif(image)
        tags |= {tag: exif.get(tag) for tag in (_Tag.Orientation, _Tag.XPKeywords)}
        tags |= exif.get_ifd(ExifTags.IFD.Exif)
    return _from_tags(tags, _iptc_keywords(image))


def _tiff_metadata(file: BinaryIO) -> Metadata:
    tags: dict[int, Any] = {}
    keywords: list[str] = []
    with suppress(Exception):
        first = tiff_directory(file)
        tags |= {tag: first.get(tag) for tag in (_Tag.Orientation, _Tag.XPKeywords, _Tag.XMLPacket)}
        if _Tag.IPTCNAA in first:
            with suppress(Exception):
                keywords = _iptc_keywords(open_image(file))
        tags |= tiff_directory(file, first[ExifTags.IFD.Exif])
    return _from_tags(tags, keywords)


def _cr3_metadata(file: BinaryIO) -> Metadata:
    """The metadata of a CR3 file.

    Canon keeps Exif as small TIFF files in a box of its own, and XMP in the standard one.
    """
    tags: dict[int, Any] = {}
    with suppress(Exception):
        for name, (offset, length) in boxes(file, (0, file.seek(0, SEEK_END))):
            if name == b"moov":
                start, size = dict(boxes(file, (offset, length)))[b"uuid"]
                canon = dict(boxes(file, (start + 16, size - 16)))
                for part in (b"CMT1", b"CMT2"):
                    tags |= tiff_directory(BytesIO(read_span(file, canon[part])))
            elif read_span(file, (offset, 16)) == _XMP_BOX and length <= MAX_METADATA_BYTES:
                tags[_Tag.XMLPacket] = read_span(file, (offset + 16, length - 16))
    return _from_tags(tags, [])


def _iptc_keywords(image: ImageFile.ImageFile) -> list[str]:
    """The IPTC keywords that are in UTF-8.

    Programs that write another encoding put the same words in XMP.
    """
    with suppress(Exception):
        found = (IptcImagePlugin.getiptcinfo(image) or {})[_IPTC_KEYWORDS]
        words = found if isinstance(found, list) else [found]
        texts = [word.decode(errors="replace") for word in words if word]
        return [text for text in texts if "\N{REPLACEMENT CHARACTER}" not in text]
    return []


def _from_tags(tags: Mapping[int, Any], keywords: list[str]) -> Metadata:
    xmp = _as_bytes(tags.get(_Tag.XMLPacket))
    dates = [
        f"{tags.get(_Tag.DateTimeOriginal)}{tags.get(_Tag.OffsetTimeOriginal)}",
        f"{tags.get(_Tag.DateTimeDigitized)}{tags.get(_Tag.OffsetTimeDigitized)}",
        *(found[1].decode("latin-1") for name in _XMP_DATES if (found := name.search(xmp))),
    ]
    taken, zone = next(filter(None, map(_parse_date, dates)), (None, ""))
    windows = _as_bytes(tags.get(_Tag.XPKeywords)).decode("utf-16-le", "ignore").rstrip("\0")
    orientation = tags.get(_Tag.Orientation, 1)
    return Metadata(
        orientation=int(orientation) if orientation in range(1, 9) else 1,
        taken=taken,
        zone=zone,
        xmp=xmp,
        keywords=tuple(filter(None, [*keywords, *windows.split(";")])),
    )


def _as_bytes(value: object) -> bytes:
    """A tag's value as bytes.

    Writers disagree on the TIFF type of a block of bytes, and Pillow follows them.
    """
    value = value[0] if isinstance(value, tuple) and len(value) == 1 else value
    if isinstance(value, str):
        return value.encode("latin-1", "replace")
    return value if isinstance(value, bytes) else b""


def _parse_date(text: str) -> tuple[datetime, str] | None:
    """The time and UTC offset in a date as Exif or XMP writes it, or None if it is none.

    A camera whose clock is unset writes zeros or blanks.
    """
    found = _DATE.match(text)
    if found is None:
        return None
    year, month, day, hour, minute, second = (int(part or 0) for part in found.groups()[:6])
    try:
        return datetime(year, month, day, hour % 24, minute, second), found[7] or ""
    except ValueError:
        return None
