"""What a photo says of itself besides its keywords, as the XMP that a new sidecar starts with.

darktable and digiKam take a sidecar for the whole truth, so a rating or caption that it lacks is
dropped. Exif and IPTC are mapped as the IPTC Photo Metadata Standard and CIPA DC-010 have it.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from types import MappingProxyType
from typing import Any

from PIL.ExifTags import GPS, Base

from petrilens.vision.io.metadata import Metadata
from petrilens.xmp.keywords import LISTS
from petrilens.xmp.packet import Packet, embedded_packet

_ARRAYS = MappingProxyType(
    {
        "dc:title": "rdf:Alt",
        "dc:description": "rdf:Alt",
        "dc:rights": "rdf:Alt",
        "exif:UserComment": "rdf:Alt",
        "dc:creator": "rdf:Seq",
        "photoshop:SupplementalCategories": "rdf:Bag",
    }
)
_FROM_IPTC = MappingProxyType(
    {
        5: "dc:title",
        10: "photoshop:Urgency",
        15: "photoshop:Category",
        20: "photoshop:SupplementalCategories",
        40: "photoshop:Instructions",
        80: "dc:creator",
        85: "photoshop:AuthorsPosition",
        90: "photoshop:City",
        92: "Iptc4xmpCore:Location",
        95: "photoshop:State",
        100: "Iptc4xmpCore:CountryCode",
        101: "photoshop:Country",
        103: "photoshop:TransmissionReference",
        105: "photoshop:Headline",
        110: "photoshop:Credit",
        115: "photoshop:Source",
        116: "dc:rights",
        120: "dc:description",
        122: "photoshop:CaptionWriter",
    }
)
_FROM_EXIF = MappingProxyType(
    {
        Base.ImageDescription: "dc:description",
        Base.Artist: "dc:creator",
        Base.Copyright: "dc:rights",
        Base.Rating: "xmp:Rating",
        Base.UserComment: "exif:UserComment",
        Base.XPTitle: "dc:title",
        Base.XPAuthor: "dc:creator",
        Base.XPComment: "exif:UserComment",
    }
)

_NEVER_COPIED = re.compile(
    # Immich takes any date in a sidecar for a correction, and forgets the photo's time zone.
    r"Date|^dc:date$|TimeStamp$"
    # The photo's own edits are in its pixels, and an editor would apply them a second time.
    r"|^darktable:(?!colorlabels$)|ns\.adobe\.com/camera-raw-"
    # These describe the file's bytes, and would be wrong after it is turned or saved again.
    r"|^tiff:(?!Artist$|Copyright$|ImageDescription$)|^exif:Pixel|^xmp:Thumbnails$"
    r"|ns\.adobe\.com/(xap/1\.0/mm|xmp/note|hdr-gain-map)/|ns\.google\.com/photos/(?!1\.0/pano)"
    r"|^petrilens:|^[^:]*$"
)
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def photo_fields(metadata: Metadata) -> Packet:
    """The fields of a photo's XMP, and where that lacks one, of its IPTC or else its Exif."""
    embedded, fields = embedded_packet(metadata), Packet()
    for name, texts in embedded.values().items():
        if texts and name not in LISTS and not _NEVER_COPIED.search(name):
            fields.copy_from(embedded, name)
    others = [(name, metadata.iptc.get(number, ())) for number, name in _FROM_IPTC.items()]
    others += [(name, [metadata.exif.get(tag, "")]) for tag, name in _FROM_EXIF.items()]
    if not fields.has("exif:GPSLatitude"):
        others += [(name, [text]) for name, text in _location(metadata.gps)]
    for name, found in others:
        texts = list(filter(None, (_NOT_XML.sub(" ", text).strip() for text in found)))
        if not texts or fields.has(name):
            continue
        if array := _ARRAYS.get(name):
            fields.set_items(name, texts[:1] if array == "rdf:Alt" else texts, array)
        else:
            fields.set_text(name, texts[0])
    return fields


def _location(gps: Mapping[int, Any]) -> Iterator[tuple[str, str]]:
    """Yield the GPS properties, up to the first that is absent or damaged."""
    with suppress(KeyError, TypeError, ValueError, ArithmeticError):
        latitude = _coordinate(gps[GPS.GPSLatitude], gps[GPS.GPSLatitudeRef], "NS")
        longitude = _coordinate(gps[GPS.GPSLongitude], gps[GPS.GPSLongitudeRef], "EW")
        yield "exif:GPSLatitude", latitude
        yield "exif:GPSLongitude", longitude
        yield "exif:GPSAltitude", f"{abs(round(1000 * float(gps[GPS.GPSAltitude])))}/1000"
        yield "exif:GPSAltitudeRef", "1" if gps.get(GPS.GPSAltitudeRef) in (1, b"\1") else "0"


def _coordinate(parts: tuple[float, float, float], side: str, sides: str) -> str:
    """Exif's degrees, minutes and seconds as XMP's degrees and minutes, such as 59,54.750000N."""
    degrees, minutes, seconds = map(float, parts)
    whole, rest = divmod(round(60 * degrees + minutes + seconds / 60, 8), 60)
    return f"{int(whole)},{rest:.8f}{sides[sides.index(side[:1].upper() or '?')]}"
