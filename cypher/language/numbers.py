"""How many, in digits or words: `two`, `at least 3`, `3+`, `2 to 4`."""

import re
from types import MappingProxyType
from typing import NamedTuple

MAX_COUNT = 100
"""The detector finds no more objects in a photo."""

LONGEST = 4
"""Words in one such expression."""

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_TEENS = "fifteen sixteen seventeen eighteen nineteen twenty"
_WORDS = MappingProxyType(
    {word: number for number, word in enumerate(f"{_UNITS} {_TEENS}".split())}
    | {"a single": 1, "a pair of": 2, "a dozen": 12}
)
_NUMBER = rf"([0-9]{{1,3}}|{'|'.join(_WORDS)})"
_FORMS = tuple(
    (re.compile(form.replace("N", _NUMBER)), least, most)
    for form, least, most in (
        # What each form adds to its first number for the least, and to its last for the most.
        ("(?:exactly |only |just )?N", 0, 0),
        ("(?:at least|no fewer than|no less than) N", 0, None),
        (r"N(?: ?\+| or more)", 0, None),
        ("more than N", 1, None),
        ("(?:at most|up to|no more than) N", None, 0),
        ("N or (?:fewer|less)", None, 0),
        ("(?:fewer|less) than N", None, -1),
        (r"N(?:[-–]|\.\.| to | or )N", 0, 0),
        ("between N and N", 0, 0),
    )
)


class Range(NamedTuple):
    """From `least` to `most` objects, both included. None is no limit."""

    least: int
    most: int | None


def read_range(text: str) -> Range | None:
    """The range that a text in lower case spells, unless it is empty or holds for every photo."""
    for form, below, above in _FORMS:
        if found := form.fullmatch(text):
            numbers = [_WORDS[one] if one in _WORDS else int(one) for one in found.groups()]
            least = 0 if below is None else numbers[0] + below
            most = None if above is None else numbers[-1] + above
            is_a_limit = least > 0 if most is None else least <= most
            return Range(least, most) if is_a_limit and max(numbers) <= MAX_COUNT else None
    return None
