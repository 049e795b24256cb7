"""A file's description, put together from all that speaks of it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from petrilens.errors import UnreadablePhotoError
from petrilens.kb.descriptions import Description
from petrilens.metadata.dates import capture_date
from petrilens.metadata.fields import Fields, tidy
from petrilens.metadata.locations import names_of, position_of
from petrilens.metadata.people import people_in
from petrilens.metadata.takeout import Takeout, read_takeout
from petrilens.vision.media import media_type
from petrilens.xmp.stated import Stated

_BY_A_MACHINE = re.compile(
    r"""[\w\s]*digital\ (still\ )?camera\W* | (sony|minolta)\ dsc | <.*> | \{.*\} | dcim[\\/].*
    | default | untitled | image | exif_jpeg\w*
    | (dav|sdr|hdr|mde|cof|nor|rpt|rbt|oznor\w*) | _?cuva | oplus_\d+ | \W*""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
"""What cameras put where a caption belongs."""

_COMPANY = re.compile(
    r"[\s,]+(corp(oration)?|co|company|ltd|inc|imaging|optical|camera|techwin|ag)\b.*",
    re.IGNORECASE,
)
_LENSES = (
    "{http://cipa.jp/exif/1.0/}LensModel",
    "{http://ns.adobe.com/exif/1.0/aux/}Lens",
)


def describe(path: Path, stated: Stated, *, has_sidecars: bool = True) -> Description:
    """What a file, its sidecars and its name say of the photo."""
    fields, takeout = Fields(stated), read_takeout(path) if has_sidecars else Takeout()
    exif, video = stated.metadata.exif, stated.metadata.video
    kind = None
    with suppress(UnreadablePhotoError):
        kind = media_type(path)
    taken, dated_by = capture_date(fields, takeout, path.name) or (None, None)
    people, faces = people_in(fields)
    position = position_of(fields, takeout)
    location, localities = names_of(fields, position)
    titles = [*fields.texts("dc:title", "photoshop:Headline"), video.get("title", "")]
    captions = [
        *fields.texts("dc:description"),
        exif.get("XPComment", ""),
        exif.get("XPSubject", ""),
    ]
    captions += [video.get("description", ""), video.get("comment", ""), takeout.caption]
    return Description(
        type=kind,
        taken=taken,
        dated_by=dated_by,
        people=tuple(sorted({*people, *filter(None, map(tidy, takeout.people))})),
        faces=tuple(sorted(faces)),
        title=_by_a_person(titles, exif.get("ImageDescription", "")),
        caption=_by_a_person(captions, exif.get("ImageDescription", "")),
        location=location or None,
        localities=tuple(sorted(localities)),
        position=position,
        camera=_camera(fields) or None,
        lens=tidy(exif.get("LensModel", "")).strip("- ") or fields.first(*_LENSES) or None,
        rating=_rating(fields),
    )


def _by_a_person(texts: Iterable[str], exif_description: str) -> str | None:
    """The first text that is not a camera's filling of Exif's description, or a copy of it."""
    filler = tidy(exif_description) if _BY_A_MACHINE.fullmatch(tidy(exif_description)) else ""
    return next((text for text in map(tidy, texts) if text and text != filler), None)


def _camera(fields: Fields) -> str:
    """Make and model, such as NIKON D750 for NIKON CORPORATION and NIKON D750."""
    exif, video = fields.metadata.exif, fields.metadata.video
    make = exif.get("Make") or video.get("make") or video.get("manufacturer")
    model = exif.get("Model") or video.get("model") or exif.get("UniqueCameraModel")
    make = _COMPANY.sub("", tidy(make or fields.first("tiff:Make")))
    model = tidy(model or fields.first("tiff:Model"))
    repeats = not set(make.casefold().split()).isdisjoint(model.casefold().split())
    return " ".join(model.split() if repeats else [*make.split(), *model.split()])


def _rating(fields: Fields) -> int | None:
    """One to five stars, or -1 for a rejected photo."""
    with suppress(ValueError, OverflowError):
        stars = round(float(fields.first("xmp:Rating")))
        return stars if stars and -1 <= stars <= 5 else None
    return None
