"""The people whom photo managers have named in a photo, and their faces."""

import math
from collections.abc import Iterator
from contextlib import suppress

from petrilens.kb.descriptions import Face
from petrilens.metadata.fields import Fields, tidy
from petrilens.xmp.packet import Packet

type _Box = tuple[float, float, float, float]

_IN_IMAGE = "{http://iptc.org/std/Iptc4xmpExt/2008-02-29/}PersonInImage"
_MICROSOFT = "{http://ns.microsoft.com/photo/1.2/}RegionInfo"
_MICROSOFT_REGION = "{http://ns.microsoft.com/photo/1.2/t/Region#}"
_CENTRED = (
    (
        "{http://www.metadataworkinggroup.com/schemas/regions/}",
        "{http://ns.adobe.com/xmp/sType/Area#}",
    ),
    ("{http://ns.acdsee.com/regions/}", "{http://ns.acdsee.com/sType/Area#}"),
)
"""The namespaces of the regions and areas of the Metadata Working Group, and of ACDSee."""

_NOBODY = ("", "unknown", "unconfirmed", "ignored", "ffffffffffffffff")


def people_in(fields: Fields) -> tuple[list[str], list[Face]]:
    """The names and the faces in the first packet that has any."""
    for packet in fields.packets:
        named = [(tidy(name), box) for name, box in _named(packet)]
        if named := [(name, box) for name, box in named if name.casefold() not in _NOBODY]:
            boxes = {name: box for name, box in reversed(named) if box}
            turn = fields.metadata.orientation
            faces = [Face(name, _upright(box, turn)) for name, box in boxes.items()]
            return [name for name, _ in named], faces
    return [], []


def _named(packet: Packet) -> Iterator[tuple[str, _Box | None]]:
    for regions, area in _CENTRED:
        for region in packet.structures(f"{regions}Regions"):
            if region.get(f"{regions}Type", "Face") in ("Face", "Pet"):
                numbers = [region.get(area + key, "") for key in "xywh"]
                yield region.get(f"{regions}Name", ""), _box(numbers, centred=True)
    for region in packet.structures(_MICROSOFT):
        numbers = region.get(f"{_MICROSOFT_REGION}Rectangle", "").split(",")
        yield region.get(f"{_MICROSOFT_REGION}PersonDisplayName", ""), _box(numbers, centred=False)
    yield from ((name, None) for name in packet.items(_IN_IMAGE))


def _box(numbers: list[str], *, centred: bool) -> _Box | None:
    with suppress(ValueError):
        x, y, width, height = map(float, numbers)
        if math.isfinite(x + y) and 0 < width <= 1 and 0 < height <= 1:
            x, y = (x - width / 2, y - height / 2) if centred else (x, y)
            return x, y, x + width, y + height
    return None


def _upright(box: _Box, orientation: int) -> _Box:
    """A box on the stored pixels, on the photo as its Exif orientation turns it."""
    x0, y0, x1, y1 = (min(max(edge, 0.0), 1.0) for edge in box)
    if orientation >= 5:
        x0, y0, x1, y1 = y0, x0, y1, x1
    if orientation in (2, 3, 6, 7):
        x0, x1 = 1 - x1, 1 - x0
    if orientation in (3, 4, 7, 8):
        y0, y1 = 1 - y1, 1 - y0
    return round(x0, 4), round(y0, 4), round(x1, 4), round(y1, 4)
