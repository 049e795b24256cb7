"""What a photo's file says about it: orientation, capture date, XMP and keywords."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from PIL import ExifTags, Image

_Tag = ExifTags.Base
_DATE = re.compile(r"\s*(\d{4})[-:/.](\d\d)[-:/.](\d\d)(?:[ T](\d\d)[:.](\d\d)(?:[:.](\d\d))?)?")
_XMP_DATES = [
    re.compile(name + rb"""\s*(?:=\s*["']|>)([^"'<]{10,40})""")
    for name in (rb":DateTimeOriginal", rb"photoshop:DateCreated", rb":CreateDate")
]


@dataclass(frozen=True)
class Metadata:
    """`orientation` is Exif's, 1 to 8. `taken` is by the camera's clock, with no time zone."""

    orientation: int = 1
    taken: datetime | None = None


def metadata_of(image: Image.Image) -> Metadata:
    """The metadata of an open image. A damaged block counts as absent: the pixels still serve."""
    tags: dict[int, Any] = {}
    with suppress(Exception):
        # PNG's own getexif would decode the whole image to look behind it.
        exif = Image.Image.getexif(image)
        tags[_Tag.Orientation] = exif.get(_Tag.Orientation)
        tags.update(exif.get_ifd(ExifTags.IFD.Exif))
    return _from_tags(tags, image.info.get("xmp"))


def _from_tags(tags: Mapping[int, Any], xmp: object) -> Metadata:
    orientation = tags.get(_Tag.Orientation)
    dates = [tags.get(_Tag.DateTimeOriginal), tags.get(_Tag.DateTimeDigitized)]
    if isinstance(xmp, bytes):
        dates += [found[1].decode("latin-1") for name in _XMP_DATES if (found := name.search(xmp))]
    return Metadata(
        orientation=int(orientation) if orientation in range(1, 9) else 1,
        taken=next(filter(None, map(parse_date, dates)), None),
    )


def parse_date(text: object) -> datetime | None:
    """A date as Exif or XMP writes it. A camera whose clock is unset writes zeros or blanks."""
    found = _DATE.match(text) if isinstance(text, str) else None
    if found is None:
        return None
    year, month, day, hour, minute, second = (int(part or 0) for part in found.groups())
    try:
        return datetime(year, month, day, hour % 24, minute, second)
    except ValueError:
        return None
