"""Where a photo was taken: its GPS position, and the names of that location."""

import re
from collections.abc import Iterator
from dataclasses import replace

from petrilens.kb.countries import usual_name
from petrilens.kb.names import fold
from petrilens.metadata.fields import Fields, tidy
from petrilens.metadata.gazetteer import Location, country_name, shared_gazetteer
from petrilens.metadata.takeout import Takeout

type Position = tuple[float, float]

_EXTENSION = "{http://iptc.org/std/Iptc4xmpExt/2008-02-29/}"
_NUMBER = r"\d{1,3}(?:\.\d*)?"
_COORDINATE = re.compile(rf"([-+]?)({_NUMBER})(?:,\s*({_NUMBER}))?(?:,\s*({_NUMBER}))?\s*([NSEW]?)")
_ISO_6709 = re.compile(rf"([-+]{_NUMBER})([-+]{_NUMBER})(?!\d)")


def position_of(fields: Fields, takeout: Takeout) -> Position | None:
    """Latitude and longitude in degrees. A receiver with no fix writes 0, 0."""
    for latitude, longitude in _positions(fields, takeout):
        if (latitude or longitude) and abs(latitude) <= 90 and abs(longitude) <= 180:
            return round(latitude, 6), round(longitude, 6)
    return None


def names_of(fields: Fields, position: Position | None) -> tuple[str, list[str]]:
    """The location as a person would write it, and every name that it has.

    The file's own fields count first. The position fills their gaps, unless they disagree.
    """
    own = _stated(fields)
    found = (position and shared_gazetteer().locate(*position)) or Location()
    stated = [(own.city, found.city), (own.region, found.region), (own.country, found.country)]
    finest = next(((mine, its) for mine, its in stated if mine), ("", ""))
    if fold(finest[0]) == fold(finest[1]):
        city, region, country = (mine or its for mine, its in stated)
        own = replace(own, city=city, region=region, country=country)
    shown = dict.fromkeys(filter(None, (*own.districts, own.city, own.region, own.country)))
    others = filter(None, (*found.districts, found.city, found.region, found.country))
    return ", ".join(shown), list(dict.fromkeys([*shown, *others]))


def _positions(fields: Fields, takeout: Takeout) -> Iterator[Position]:
    texts = list(
        zip(fields.texts("exif:GPSLatitude"), fields.texts("exif:GPSLongitude"), strict=False)
    )
    video = fields.metadata.video
    if found := _ISO_6709.match(video.get("location.iso6709") or video.get("location", "")):
        texts.append((found[1], found[2]))
    for pair in texts:
        latitude, longitude = (_COORDINATE.fullmatch(text.upper()) for text in pair)
        if latitude and longitude:
            yield _degrees(latitude), _degrees(longitude)
    if takeout.position:
        yield takeout.position


def _degrees(found: re.Match[str]) -> float:
    sign, *parts, side = found.groups("0")
    degrees = sum(float(part) / 60**depth for depth, part in enumerate(parts))
    return -degrees if sign == "-" or side in ("S", "W") else degrees


def _stated(fields: Fields) -> Location:
    """The location in IPTC's core fields, or else in those of its extension."""
    structures = (
        structure
        for packet in fields.packets
        for name in ("LocationShown", "LocationCreated")
        for structure in packet.structures(_EXTENSION + name)
    )
    extended = next(structures, {})

    def field(core: str, name: str) -> str:
        return fields.first(core) or tidy(extended.get(_EXTENSION + name, ""))

    country = field("photoshop:Country", "CountryName")
    code = country if len(country) == 2 else field("Iptc4xmpCore:CountryCode", "CountryCode")
    district = field("Iptc4xmpCore:Location", "Sublocation")
    return Location(
        field("photoshop:City", "City"),
        field("photoshop:State", "ProvinceState"),
        (code and len(country) <= 2 and country_name(code)) or usual_name(country),
        (district,) if district else (),
    )
