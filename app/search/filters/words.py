"""The filters on a photo's tags. `word:Rose` is all that a bare word means apart from a concept."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import override

from petrilens.cypher.filters import Filter, Names
from petrilens.cypher.language.lexer import OWN_WORD
from petrilens.cypher.tree import AddParameter, Condition
from petrilens.kb.tags import locations_in, tag, words_in
from petrilens.search.keywords import Tagged, by_words, own_word

MAX_WORDS = 40
TYPES = ("photo", "video", "raw")

_STARS = re.compile(r"(-1|[0-5])?(\.\.|\+)?(?(2)([0-5])?)")
_RATINGS = (-1, 1, 2, 3, 4, 5)


@dataclass(frozen=True)
class _AllTags(Condition):
    """The photo has every one of the tags. The first should be the rarest."""

    tags: tuple[str, ...]

    @override
    def cypher(self, parameter: AddParameter) -> str:
        return f"({' AND '.join(Tagged((one,)).cypher(parameter) for one in self.tags)})"

    @override
    def seek(self, parameter: AddParameter) -> str:
        first, rest = Tagged(self.tags[:1]).seek(parameter), _AllTags(self.tags[1:])
        return (
            f"{first}\nWITH DISTINCT photo WHERE {rest.cypher(parameter)}" if rest.tags else first
        )


@dataclass(frozen=True)
class _NoTag(Condition):
    """The photo has none of the tags."""

    tags: tuple[str, ...]

    @override
    def cypher(self, parameter: AddParameter) -> str:
        return f"(NOT {Tagged(self.tags).cypher(parameter)})"


def _all(kind: str, texts: Sequence[str], what: str) -> _AllTags:
    if not 0 < len(tags := dict.fromkeys(tag(kind, text) for text in texts)) <= MAX_WORDS:
        raise ValueError(f"write 1 to {MAX_WORDS} {what}")
    return _AllTags(tuple(tags))


def _location(value: str, _: Names) -> _AllTags:
    return _all("location", locations_in(value), "names of a city, region or country")


def _caption(value: str, _: Names) -> _AllTags:
    words = sorted(words_in(value), key=len, reverse=True)
    return _all("caption", words, "words of the title or caption")


def _type(value: str, _: Names) -> Tagged:
    if (kind := value.strip().lower().removesuffix("s")) not in TYPES:
        raise ValueError("the types are photo, video and raw")
    return Tagged((tag("type", kind),))


def _rating(value: str, _: Names) -> Condition:
    found = _STARS.fullmatch(value.strip())
    first, is_range, last = found.groups() if found else (None, None, None)
    stars = range(int(first or -1), int(last or 5 if is_range else first or -1) + 1)
    if not (stars and (first or last)):
        raise ValueError("write 0 to 5 stars as 4, 4.., ..2 or 3..4, or -1 for rejected")
    # A photo with no stars has no tag, so is found by those that it lacks.
    tags = tuple(tag("rating", str(n)) for n in _RATINGS if (n in stars) != (0 in stars))
    return _NoTag(tags) if 0 in stars else Tagged(tags)


FILTERS = (
    Filter("keyword", lambda value, _: Tagged((tag("keyword", value),))),
    Filter("person", lambda value, _: by_words(value, "person")),
    Filter("camera", lambda value, _: by_words(value, "camera", "lens")),
    Filter("location", _location),
    Filter("caption", _caption),
    Filter("type", _type),
    Filter("rating", _rating),
    Filter(OWN_WORD, own_word),
)
