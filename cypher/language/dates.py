"""Dates in words, such as `July 2026` and `last summer`, as values of the filter `taken:`."""

import re
from datetime import date, datetime, timedelta
from types import MappingProxyType

LONGEST = 9
"""Words and commas in one such expression, as in `from May 1, 2020 to May 3, 2020`."""

MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
)  # fmt: skip
_SEASONS = MappingProxyType({"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12})
"""The first of each one's three months, north of the equator."""
_FEASTS = MappingProxyType(
    {
        "christmas": (12, 24, 3),
        "xmas": (12, 24, 3),
        "christmas eve": (12, 24, 1),
        "christmas day": (12, 25, 1),
        "halloween": (10, 31, 1),
        "new year's eve": (12, 31, 2),
        "new years eve": (12, 31, 2),
        "new year": (1, 1, 1),
        "valentine's day": (2, 14, 1),
    }
)
"""The month and day on which each begins, and its number of days."""

_YEAR = r"(?:18|19|20)[0-9]{2}"
_MONTH = "(?:" + "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS) + "|sept)"
_DAY = r"[0-3]?[0-9](?:st|nd|rd|th)?"
_YEARLY = "|".join((*_SEASONS, *_FEASTS, "easter", _MONTH))
_CALENDAR = re.compile(
    rf"{_YEAR}([-/.][0-9]{{1,2}}){{1,2}}|([0-9]{{1,2}}[/.-]){{1,2}}{_YEAR}"
    rf"|({_DAY}\.? (of )?{_MONTH}|{_MONTH}\.? {_DAY}),? {_YEAR}"
)
_UNITS = "(day|week|month|year)"
_HINT = re.compile(r"[0-9]|\b(?:last|this|past|ago|today|yesterday)\b")

type Period = tuple[date, date]
"""The first day and the last."""


def read_date(text: str, today: date) -> str | None:
    """The value of `taken:` that a text in lower case spells, if it is a date or a range."""
    if month := re.fullmatch(f"(?:(in|during) )?({'|'.join(MONTHS)})", text):
        return month[2] if month[1] or month[2] not in ("may", "march") else None
    if not _HINT.search(text):
        return None
    try:
        return _range(text.removeprefix("taken "), today)
    except ValueError, OverflowError:  # Such as the 30th of February.
        return None


def _range(text: str, today: date) -> str | None:
    if single := _period(re.sub("^(?:in|on|at|from|during) (?:the )?", "", text), today):
        return _spelt(*single)
    one_end = re.fullmatch(r"(before|until|after|since|\.\.) ?(.+)|(.+)\.\.", text)
    if one_end and (period := _period(one_end[2] or one_end[3], today)):
        first, last = period
        day = timedelta(1)
        ends = {"before": (None, first - day), "after": (last + day, None), "since": (first, None)}
        return _spelt(*ends.get(one_end[1] or "since", (None, last)))
    both = re.fullmatch(r"between (.+) and (.+)", text) or re.fullmatch(
        rf"(?:from )?(.+?)(?:\.\.| to | until |[-–](?={_YEAR}$))(.+)", text
    )
    if both and (start := _period(both[1], today)) and (end := _period(both[2], today)):
        return _spelt(start[0], end[1]) if start[0] <= end[1] else None
    return None


def _period(text: str, today: date) -> Period | None:
    if re.fullmatch(_YEAR, text):
        return _months(int(text), 1, 12)
    if found := re.fullmatch(f"({_YEAR[:-3]}0)'?s", text):
        return _months(int(found[1]), 1, 120)
    if found := re.fullmatch(f"({_YEARLY}),?(?: of)? ({_YEAR})", text):
        return _yearly(found[1], int(found[2]))
    if found := re.fullmatch(f"({_YEARLY}) (last|this) year", text):
        return _yearly(found[1], today.year - (found[2] == "last"))
    if found := re.fullmatch(f"(last|this) ({_YEARLY})", text):
        periods = [_yearly(found[2], today.year - back) for back in range(3)]
        # `last` is the latest that is over, and `this` the latest that has begun.
        return next(one for one in periods if one[found[1] == "last"] < today + timedelta(1))
    if _CALENDAR.fullmatch(text):
        return _calendar(text)
    return _relative(text, today)


def _months(year: int, month: int, count: int) -> Period:
    years, months = divmod(month - 1 + count, 12)
    return date(year, month, 1), date(year + years, months + 1, 1) - timedelta(1)


def _yearly(name: str, year: int) -> Period:
    """A season, feast or month. A winter has the year of its December."""
    if name in _SEASONS:
        return _months(year, _SEASONS[name], 3)
    if name in _FEASTS:
        month, day, days = _FEASTS[name]
        return date(year, month, day), date(year, month, day) + timedelta(days - 1)
    if name == "easter":
        from dateutil.easter import easter

        return easter(year) - timedelta(2), easter(year) + timedelta(1)
    return _months(year, [month[:3] for month in MONTHS].index(name[:3]) + 1, 1)


def _calendar(text: str) -> Period:
    """A day or a month. With points the day comes first, and with slashes the month, if it can."""
    from dateutil.parser import parse

    if month := re.fullmatch(f"({_YEAR})[-/.]([0-9]+)|([0-9]+)[-/.]({_YEAR})", text):
        return _months(int(month[1] or month[4]), int(month[2] or month[3]), 1)
    day_first = "." in text and not re.match(_YEAR, text)
    day = parse(text, dayfirst=day_first, default=datetime(2000, 1, 1)).date()
    return day, day


def _relative(text: str, today: date) -> Period | None:
    text = {"today": "this day", "yesterday": "last day"}.get(text, text)
    if text == "last weekend":
        sunday = today - timedelta(today.isoweekday())
        return sunday - timedelta(1), sunday
    if found := re.fullmatch(f"(?:last|past) ([0-9]{{1,3}}) {_UNITS}s?", text):
        return _back(today, int(found[1]), found[2]), today
    if found := re.fullmatch(f"([0-9]{{1,3}}|a) {_UNITS}s? ago|(last|this) {_UNITS}", text):
        unit, count = found[2] or found[4], found[1] or found[3]
        day = _back(today, int({"a": "1", "last": "1", "this": "0"}.get(count, count)), unit)
        monday = day - timedelta(day.weekday())
        return {
            "day": (day, day),
            "week": (monday, monday + timedelta(6)),
            "month": _months(day.year, day.month, 1),
            "year": _months(day.year, 1, 12),
        }[unit]
    return None


def _back(today: date, count: int, unit: str) -> date:
    from dateutil.relativedelta import relativedelta

    steps = {"day": (0, 1), "week": (0, 7), "month": (1, 0), "year": (12, 0)}
    months, days = steps[unit]
    return today - relativedelta(months=count * months, days=count * days)


def _spelt(first: date | None, last: date | None) -> str:
    """The shortest value of `taken:` for these days."""
    start = re.sub("(-01)?-01$", "", first.isoformat()) if first else ""
    end = last.isoformat() if last else ""
    if last and (last + timedelta(1)).day == 1:
        end = end[:7].removesuffix("-12")
    if start and end:  # Both are as fine as the finer.
        assert first
        assert last
        length = max(len(start), len(end))
        start, end = first.isoformat()[:length], last.isoformat()[:length]
    return start if start == end else f"{start}..{end}"
