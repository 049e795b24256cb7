"""`taken:2023-05`: the photos that were taken in a period."""

import re
from dataclasses import dataclass
from datetime import date
from typing import override

from petrilens.cypher.filters import Filter, Names
from petrilens.cypher.language.dates import MONTHS, read_date
from petrilens.cypher.tree import AddParameter, Condition

_DATE = re.compile(r"([0-9]{4})(?:[-/.]([0-9]{1,2})(?:[-/.]([0-9]{1,2}))?)?")
_RANGE = re.compile(r"\.\.|(?<=[0-9])[-–](?=[0-9]{4})")
_BY_INDEX = "MATCH (photo:Petrilens) USING INDEX photo:Petrilens(taken)\nWHERE "


@dataclass(frozen=True)
class Taken(Condition):
    """The photo was taken from `first` to `last`, which are the starts of ISO dates."""

    first: str
    last: str

    @override
    def cypher(self, parameter: AddParameter) -> str:
        # "~" sorts after every character of a date, so all of the last period is in.
        since, until = parameter("since", self.first), parameter("until", f"{self.last}~")
        return f"{since} <= photo.taken < {until}"

    @override
    def seek(self, parameter: AddParameter) -> str:
        return _BY_INDEX + self.cypher(parameter)


@dataclass(frozen=True)
class TakenInMonth(Condition):
    """The photo was taken in a month, from 1 to 12, of any year."""

    month: int

    @override
    def cypher(self, parameter: AddParameter) -> str:
        return f"substring(photo.taken, 5, 2) = {parameter('month', f'{self.month:02}')}"

    @override
    def seek(self, parameter: AddParameter) -> str:
        return f"{_BY_INDEX}photo.taken IS NOT NULL AND {self.cypher(parameter)}"


def _parse(value: str, _: Names) -> Taken | TakenInMonth:
    words = " ".join(value.lower().split())
    if words in MONTHS:
        return TakenInMonth(MONTHS.index(words) + 1)
    try:
        is_numeric = re.fullmatch(r"[-–/. 0-9]+", value) and re.match(r"\.*[0-9]{4}", value)
        return _period(value if is_numeric else read_date(words, date.today()) or value)
    except ValueError:
        problem = "write a real date as 2023, 2023-05 or 2023-05-14, or a range as 2021..2023"
        raise ValueError(problem) from None


def _period(text: str) -> Taken:
    """The period of one date, or of a range of which either end may be open."""
    ends = _RANGE.split(text.strip())
    if len(ends) > 2 or not any(ends):
        raise ValueError(text)
    first = _iso_prefix(ends[0]) if ends[0] else "0000"
    last = _iso_prefix(ends[-1]) if ends[-1] else "9999"
    if first[: len(last)] > last:
        raise ValueError(text)
    return Taken(first, last)


def _iso_prefix(text: str) -> str:
    """A year, month or day as the start that all its ISO dates share."""
    if not (found := _DATE.fullmatch(text)):
        raise ValueError(text)
    year, month, day = (int(part or 1) for part in found.groups())
    return "-".join(date(year, month, day).isoformat().split("-")[: found.lastindex])


FILTER = Filter("taken", _parse)
