"""What a photo's file says about it: orientation, capture date, XMP, IPTC and Exif's texts."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from io import SEEK_END, BytesIO
from pathlib import Path
from typing import Any, BinaryIO

from PIL import ExifTags, Image, ImageFile, IptcImagePlugin

from petrilens.vision.io.containers import boxes, raf_preview, read_span, tiff_directory
from petrilens.vision.io.formats import container_of
from petrilens.vision.io.opening import MAX_METADATA_BYTES, head_of, open_image, open_photo

_Tag = ExifTags.Base
_IPTC_KEYWORDS = 25
_WINDOWS_TEXTS = (_Tag.XPTitle, _Tag.XPComment, _Tag.XPAuthor, _Tag.XPKeywords)
_TEXTS = (_Tag.ImageDescription, _Tag.Artist, _Tag.Copyright, _Tag.Rating, _Tag.UserComment)
_FIRST_DIRECTORY = (_Tag.Orientation, *_TEXTS, *_WINDOWS_TEXTS)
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

    `exif` holds the texts that people enter and `gps` the location, by their tags. `iptc` holds the
    texts of IPTC's application record, by their numbers.
    """

    orientation: int = 1
    taken: datetime | None = None
    zone: str = ""
    xmp: bytes = b""
    exif: Mapping[int, str] = field(default_factory=dict)
    gps: Mapping[int, Any] = field(default_factory=dict)
    iptc: Mapping[int, Sequence[str]] = field(default_factory=dict)

    @property
    def keywords(self) -> list[str]:
        """Those outside the XMP packet: IPTC's and those of Windows."""
        windows = self.exif.get(_Tag.XPKeywords, "").split(";")
        return list(filter(None, [*self.iptc.get(_IPTC_KEYWORDS, ()), *windows]))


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
        tags |= {tag: exif.get(tag) for tag in _FIRST_DIRECTORY}
        tags |= exif.get_ifd(ExifTags.IFD.Exif)
        tags[_Tag.GPSInfo] = exif.get_ifd(ExifTags.IFD.GPSInfo)
    return _from_tags(tags, _iptc(image))


def _tiff_metadata(file: BinaryIO) -> Metadata:
    tags: dict[int, Any] = {}
    iptc = {}
    with suppress(Exception):
        first = tiff_directory(file)
        tags |= {tag: first.get(tag) for tag in (*_FIRST_DIRECTORY, _Tag.XMLPacket)}
        if _Tag.IPTCNAA in first:
            with suppress(Exception):
                iptc = _iptc(open_image(file))
        with suppress(Exception):
            tags[_Tag.GPSInfo] = dict(tiff_directory(file, first[ExifTags.IFD.GPSInfo]))
        tags |= tiff_directory(file, first[ExifTags.IFD.Exif])
    return _from_tags(tags, iptc)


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
                if gps := canon.get(b"CMT4"):
                    tags[_Tag.GPSInfo] = dict(tiff_directory(BytesIO(read_span(file, gps))))
            elif read_span(file, (offset, 16)) == _XMP_BOX and length <= MAX_METADATA_BYTES:
                tags[_Tag.XMLPacket] = read_span(file, (offset + 16, length - 16))
    return _from_tags(tags, {})


def _iptc(image: ImageFile.ImageFile) -> dict[int, list[str]]:
    """The texts in IPTC's application record, by the numbers of their datasets."""
    with suppress(Exception):
        return {
            number: [_text(one) for one in (found if isinstance(found, list) else [found]) if one]
            for (record, number), found in (IptcImagePlugin.getiptcinfo(image) or {}).items()
            if record == 2
        }
    return {}


def _from_tags(tags: Mapping[int, Any], iptc: Mapping[int, Sequence[str]]) -> Metadata:
    xmp = _as_bytes(tags.get(_Tag.XMLPacket))
    dates = [
        f"{tags.get(_Tag.DateTimeOriginal)}{tags.get(_Tag.OffsetTimeOriginal)}",
        f"{tags.get(_Tag.DateTimeDigitized)}{tags.get(_Tag.OffsetTimeDigitized)}",
        *(found[1].decode("latin-1") for name in _XMP_DATES if (found := name.search(xmp))),
    ]
    taken, zone = next(filter(None, map(_parse_date, dates)), (None, ""))
    orientation = tags.get(_Tag.Orientation, 1)
    return Metadata(
        orientation=int(orientation) if orientation in range(1, 9) else 1,
        taken=taken,
        zone=zone,
        xmp=xmp,
        exif={
            tag: _exif_text(tag, tags[tag]) for tag in (*_TEXTS, *_WINDOWS_TEXTS) if tags.get(tag)
        },
        gps=gps if isinstance(gps := tags.get(_Tag.GPSInfo), dict) else {},
        iptc=iptc,
    )


def _exif_text(tag: int, value: object) -> str:
    """The text in one of the tags that people fill."""
    if isinstance(value, int):
        return str(value)
    data, encoding = _as_bytes(value), "utf-16-le" if tag in _WINDOWS_TEXTS else None
    if tag == _Tag.UserComment:  # Its first eight bytes name its encoding, but no byte order.
        code, data = data[:8], data[8:]
        if code == b"UNICODE\0":
            is_big = data.startswith(b"\xfe\xff") or data[::2].count(0) > data[1::2].count(0)
            encoding = "utf-16-be" if is_big else "utf-16-le"
    return (data.decode(encoding, "ignore") if encoding else _text(data)).strip("\0 \ufeff")


def _text(data: bytes) -> str:
    """Exif's or IPTC's text. Its encoding is seldom stated: UTF-8, or that of Windows."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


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
