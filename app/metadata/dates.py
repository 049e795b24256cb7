"""When a photo was taken, from the best of all that tell."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime

from petrilens.kb.descriptions import DateSource
from petrilens.metadata.fields import Fields
from petrilens.metadata.takeout import Takeout
from petrilens.xmp.dates import parse_date
from petrilens.xmp.keywords import predates_copies
from petrilens.xmp.packet import Packet

FIRST_PHOTO = 1826

_EPOCHS = (date(1904, 1, 1), date(1903, 12, 31), date(1970, 1, 1), date(1969, 12, 31))
"""The zeros of QuickTime's and Unix's clocks, in any time zone."""

_UNSET_CLOCKS = (datetime(1980, 1, 1), datetime(2000, 1, 1), datetime(2002, 12, 8, 12))
"""What cameras with no clock write, and many Android phones."""

_ORIGINAL = ("exif:DateTimeOriginal", "photoshop:DateCreated")
_IN_NAME = re.compile(
    r"""(?<![\d]) ((?:19|20)\d\d) ([-_.]?) (0[1-9]|1[0-2]) \2 (0[1-9]|[12]\d|3[01])
    (?: (?: [-_T\s]{0,3} | \s\w{1,7}(?:\s\w{2,3})?\s | -at- | _at_ )
        (\d\d|\d(?=[.:])) [-_.:h]? ([0-5]\d) [-_.:m]? ([0-5]\d) \d{0,3} (?:\s?([AP])M\b)? )?
    (?!\d)""",
    re.VERBOSE,
)
_UNIX_TIME = re.compile(
    r"(?:FB_IMG_|mmexport|wx_camera_|microMsg\.|IMG_|VID_|Screenshot_)?(1[2-9]\d{8})\d{3}\.\w+"
)
_RANDOM = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f-]{22}|(?=\d*[a-f])[0-9a-f]{20,}", re.I)


def capture_date(fields: Fields, takeout: Takeout, name: str) -> tuple[datetime, DateSource] | None:
    """The first real date in the order of `DateSource`, and which of these it is."""
    own = _first_real(_in_file(fields))
    corrected = _first_real(_in_packets(filter(_may_correct, fields.sidecars), *_ORIGINAL))
    if own and corrected and own.replace(microsecond=0) == corrected.replace(microsecond=0):
        corrected = None  # Editors copy the file's date into their sidecars.
    candidates: dict[DateSource, Iterable[datetime | None]] = {
        "sidecar": [corrected],
        "file": [own],
        "takeout": [takeout.taken],
        "name": map(date_in_name, [name]),
        "modified": _last_saved(fields),
    }
    for source, times in candidates.items():
        if time := _first_real(times):
            return time, source
    return None


def date_in_name(name: str) -> datetime | None:
    """The date in a name such as IMG_20190704_102030.jpg or IMG-20190704-WA0001.jpg."""
    if found := _UNIX_TIME.fullmatch(name):
        return datetime.fromtimestamp(int(found[1]))
    for found in _IN_NAME.finditer(_RANDOM.sub("", name)):
        year, _, month, day, hour, minute, second, half = found.groups()
        clock = f" {hour}:{minute}:{second} {half + 'M' if half else ''}" if hour else ""
        day = f"{year}-{month}-{day}"
        if time := _parsed(day + clock) or _parsed(day):
            return time
    return None


def _may_correct(sidecar: Packet) -> bool:
    """Whether its date can be the user's. Version 0.1.0 copied the photo's own into new sidecars.

    A program that has written the sidecar since may have changed it.
    """
    return not predates_copies(sidecar)


def _in_file(fields: Fields) -> Iterator[datetime | None]:
    """Yield the dates of the exposure, then those of the file's making."""
    exif, iptc, video = fields.metadata.exif, fields.metadata.iptc, fields.metadata.video
    yield _by_camera(exif.get("DateTimeOriginal", ""), exif.get("SubSecTimeOriginal", ""))
    yield from _in_packets(fields.embedded, *_ORIGINAL)
    yield _parsed(" ".join([*iptc.get("DateCreated", ())[:1], *iptc.get("TimeCreated", ())[:1]]))
    yield _parsed(video.get("creationdate", ""))
    yield from _in_packets(fields.sidecars, "xmp:CreateDate")
    yield _by_camera(exif.get("DateTimeDigitized", ""))
    yield from _in_packets(fields.embedded, "xmp:CreateDate")
    if (time := _parsed(video.get("creation_time", ""))) and _is_real(time):
        with suppress(OSError, OverflowError):  # It is in UTC.
            yield time.replace(tzinfo=UTC).astimezone().replace(tzinfo=None)
    yield _parsed(video.get("date", ""))


def _last_saved(fields: Fields) -> Iterator[datetime | None]:
    yield _by_camera(fields.metadata.exif.get("DateTime", ""))
    yield from _in_packets(fields.embedded, "xmp:ModifyDate")


def _in_packets(packets: Iterable[Packet], *names: str) -> Iterator[datetime | None]:
    """Yield the dates in these fields. A year alone is a person's estimate, even if it is 1970."""
    for text in (text for packet in packets for name in names for text in packet.items(name)):
        time = _parsed(text)
        if time and time.date() in _EPOCHS and len(text) <= len("1970-01"):
            time = time.replace(day=2)
        yield None if time == _UNSET_CLOCKS[-1] else time


def _by_camera(text: str, fraction: str = "") -> datetime | None:
    if (time := _parsed(text)) is None or time in _UNSET_CLOCKS:
        return None
    digits = fraction.strip().ljust(6, "0")[:6]
    return time.replace(microsecond=int(digits)) if digits.isdecimal() else time


def _parsed(text: str) -> datetime | None:
    found = parse_date(text)
    return found[0] if found else None


def _first_real(times: Iterable[datetime | None]) -> datetime | None:
    return next((time for time in times if time and _is_real(time)), None)


def _is_real(time: datetime) -> bool:
    return FIRST_PHOTO <= time.year <= date.today().year + 1 and time.date() not in _EPOCHS
