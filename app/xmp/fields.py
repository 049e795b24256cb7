"""What a photo says of itself besides its keywords, as the XMP that a new sidecar starts with.

darktable and digiKam take a sidecar for the whole truth, so a rating or caption that it lacks is
dropped. Exif and IPTC are mapped as the IPTC Photo Metadata Standard and CIPA DC-010 have it.
"""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from types import MappingProxyType

from petrilens.vision.io.metadata import Metadata
from petrilens.xmp.copies import COPIES, fingerprint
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
        "ObjectName": "dc:title",
        "Urgency": "photoshop:Urgency",
        "Category": "photoshop:Category",
        "SuppCategory": "photoshop:SupplementalCategories",
        "SpecialInstructions": "photoshop:Instructions",
        "Byline": "dc:creator",
        "BylineTitle": "photoshop:AuthorsPosition",
        "City": "photoshop:City",
        "SubLocation": "Iptc4xmpCore:Location",
        "ProvinceState": "photoshop:State",
        "CountryCode": "Iptc4xmpCore:CountryCode",
        "CountryName": "photoshop:Country",
        "TransmissionReference": "photoshop:TransmissionReference",
        "Headline": "photoshop:Headline",
        "Credit": "photoshop:Credit",
        "Source": "photoshop:Source",
        "Copyright": "dc:rights",
        "Caption": "dc:description",
        "Writer": "photoshop:CaptionWriter",
    }
)
_FROM_EXIF = MappingProxyType(
    {
        "ImageDescription": "dc:description",
        "Artist": "dc:creator",
        "Copyright": "dc:rights",
        "Rating": "xmp:Rating",
        "UserComment": "exif:UserComment",
        "XPTitle": "dc:title",
        "XPAuthor": "dc:creator",
        "XPComment": "exif:UserComment",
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


def fields_of(packet: Packet) -> dict[str, list[str]]:
    """The values of all properties but the keywords."""
    return {name: texts for name, texts in packet.values().items() if name not in (*LISTS, COPIES)}


def seal(packet: Packet) -> str:
    """One fingerprint of all the fields, which holds until somebody else changes any."""
    return fingerprint("fields", json.dumps(fields_of(packet), sort_keys=True))


def photo_fields(metadata: Metadata) -> Packet:
    """The fields of a photo's XMP, and where that lacks one, of its IPTC or else its Exif."""
    embedded, fields = embedded_packet(metadata), Packet()
    for name, texts in embedded.values().items():
        if texts and name not in LISTS and not _NEVER_COPIED.search(name):
            fields.copy_from(embedded, name)
    has_position = fields.has("exif:GPSLatitude")
    for name, texts in mapped_fields(metadata).items():
        if fields.has(name) or (has_position and name.startswith("exif:GPS")):
            continue
        if array := _ARRAYS.get(name):
            fields.set_items(name, texts[:1] if array == "rdf:Alt" else texts, array)
        else:
            fields.set_text(name, texts[0])
    return fields


def mapped_fields(metadata: Metadata) -> dict[str, list[str]]:
    """The texts of a photo's IPTC, or else of its Exif, by the names that XMP has for them."""
    others = [(name, metadata.iptc.get(dataset, ())) for dataset, name in _FROM_IPTC.items()]
    others += [(name, [metadata.exif.get(tag, "")]) for tag, name in _FROM_EXIF.items()]
    others += [(name, [text]) for name, text in _location(metadata.exif)]
    mapped: dict[str, list[str]] = {}
    for name, found in others:
        if texts := list(filter(None, (_NOT_XML.sub(" ", text).strip() for text in found))):
            mapped.setdefault(name, texts)
    return mapped


def _location(exif: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Yield the GPS properties, up to the first that is absent or damaged."""
    with suppress(KeyError, ValueError, ArithmeticError):
        latitude = _coordinate(exif["GPSLatitude"], exif["GPSLatitudeRef"], "NS")
        longitude = _coordinate(exif["GPSLongitude"], exif["GPSLongitudeRef"], "EW")
        yield "exif:GPSLatitude", latitude
        yield "exif:GPSLongitude", longitude
        yield "exif:GPSAltitude", f"{abs(round(1000 * Fraction(exif['GPSAltitude'])))}/1000"
        yield "exif:GPSAltitudeRef", "1" if exif.get("GPSAltitudeRef") == "1" else "0"


def _coordinate(parts: str, side: str, sides: str) -> str:
    """Exif's degrees, minutes and seconds as XMP's degrees and minutes, such as 59,54.750000N."""
    # Some cameras write seconds that they do not use as 0/0.
    degrees, minutes, seconds = (
        float(Fraction(part)) for part in parts.replace(" 0/0", " 0").split()
    )
    whole, rest = divmod(round(60 * degrees + minutes + seconds / 60, 8), 60)
    return f"{int(whole)},{rest:.8f}{sides[sides.index(side[:1].upper() or '?')]}"
