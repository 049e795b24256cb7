"""Dates as Exif, IPTC, XMP and video tags really spell them."""

import re
from datetime import datetime

_DATE = re.compile(
    r"""\s*(\d{4}) (?: [-:/.](\d\d?) (?: [-:/.](\d\d?) )? | (\d\d)(\d\d) )? (?![\d/])
    (?: [\sT:]+ (\d\d?)[-:.]?(\d\d) (?: [-:.]?(\d\d) (?:[.,](\d+))? )? (?:\s*([AP])M)? )?
    \s*(Z|[-+]\d\d:?\d\d)?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


def parse_date(text: str) -> tuple[datetime, str] | None:
    """The clock time and the UTC offset, if any, in a text. None if it is no date.

    A year or a month alone gives its first day. Some cameras write the hour after midnight as 24.
    """
    if not (found := _DATE.match(text)):
        return None
    year, month, day, joined_month, joined_day, *clock, fraction, half, zone = found.groups()
    hour, minute, second = (int(part or 0) for part in clock)
    if half:
        hour = hour % 12 + 12 * (half.upper() == "P")
    date = (int(year), int(month or joined_month or 0) or 1, int(day or joined_day or 0) or 1)
    microsecond = int((fraction or "").ljust(6, "0")[:6])
    try:
        time = datetime(*date, 0 if hour == 24 else hour, minute, min(second, 59), microsecond)
    except ValueError:
        return None
    return time, zone or ""
