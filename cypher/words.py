"""Split a query into operators, filters, the names of concepts, and phrases that name none."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Protocol

from lark import Token

from petrilens.errors import UsageError

OPERATORS = {
    "or": ("_OR", "or"),
    "|": ("_OR", "or"),
    "and": ("_AND", "and"),
    "but": ("_AND", "and"),
    "&": ("_AND", "and"),
    "not": ("_NOT", "not"),
    "without": ("_NOT", "not"),
    "above": ("SPATIAL", "above"),
    "over": ("SPATIAL", "above"),
    "below": ("SPATIAL", "below"),
    "under": ("SPATIAL", "below"),
    "left of": ("SPATIAL", "left of"),
    "to the left of": ("SPATIAL", "left of"),
    "right of": ("SPATIAL", "right of"),
    "to the right of": ("SPATIAL", "right of"),
    "on": ("SPATIAL", "on"),
    "on top of": ("SPATIAL", "on"),
    "next to": ("SPATIAL", "next to"),
    "beside": ("SPATIAL", "next to"),
    "near": ("SPATIAL", "next to"),
}
"""Each spelling, with its terminal in the grammar and its meaning."""

FILTERS = ("taken", "in", "like")
FILLERS = frozenset({"a", "an", "the", "in", "at", "with"})
"""Words that are passed over between names, so that "a dog in the snow" is `dog and snow`."""

_LONGEST_OPERATOR = max(len(spelling.split()) for spelling in OPERATORS)
_QUOTES = '"“”„'
_SIGNS = {"(": "_OPEN", ")": "_CLOSE", ",": "_AND", "-": "_NOT"}
_PIECE = re.compile(
    rf"""(?P<sign>[(),]|-(?=[^\s-]))
    |(?:(?P<key>[A-Za-z]+):)?[{_QUOTES}](?P<quoted>[^{_QUOTES}]*)(?P<closed>[{_QUOTES}])?
    |(?P<filter>(?i:{"|".join(FILTERS)})):(?P<value>[^\s()]*)
    |[^\s(),{_QUOTES}]+""",
    re.VERBOSE,
)
_SHOWN = 24


class Names(Protocol):
    """The concepts that a query may name. `longest` counts the words of the longest name."""

    longest: int

    def find(self, text: str) -> str | None: ...


class QuerySyntaxError(UsageError):
    """A query that cannot be read. `position` counts characters from 0."""

    def __init__(self, query: str, position: int, problem: str) -> None:
        before = ("…" if position > _SHOWN else "") + query[max(0, position - _SHOWN) : position]
        after = query[position:][:_SHOWN] + ("…" if len(query) - position > _SHOWN else "")
        place = re.sub(r"[\s\x00-\x1f]", " ", f"{before}►{after}")
        super().__init__(f"The query fails at character {position + 1} ({place}): {problem}.")
        self.position = position


def tokens(query: str, names: Names) -> Iterator[Token]:
    """The terminals of the grammar, each with its place in the query."""
    for are_words, group in groupby(_known(query, names), lambda t: t.type in ("NAME", "WORD")):
        run = list(group)
        yield from _names_or_phrase(query, run) if are_words else map(_unquoted, run)


def _token(kind: str, value: str, start: int | None, end: int | None) -> Token:
    return Token(kind, value, start_pos=start, end_pos=end)


def _unquoted(token: Token) -> Token:
    return token.update("NAME") if token.type == "QUOTED_NAME" else token


def _names_or_phrase(query: str, run: Sequence[Token]) -> list[Token]:
    """One unknown word makes a phrase of the whole run: "golden gate" is no kind of gate."""
    meant = [token for token in run if token.type == "NAME" or token.lower() not in FILLERS]
    if meant and all(token.type == "NAME" for token in meant):
        return meant
    start, end = run[0].start_pos, run[-1].end_pos
    return [_token("PHRASE", " ".join(query[start:end].split()), start, end)]


def _known(query: str, names: Names) -> Iterator[Token]:
    pieces = list(_PIECE.finditer(query))
    most = max(names.longest, _LONGEST_OPERATOR)
    index = 0
    while index < len(pieces):
        count, token = _longest(query, pieces[index : index + most], names)
        index += count
        yield token


def _longest(query: str, pieces: Sequence[re.Match[str]], names: Names) -> tuple[int, Token]:
    """The longest name or operator that the pieces start with, and how many of them it takes."""
    start = pieces[0].start()
    if pieces[0].lastgroup is None:
        for count in range(len(pieces), 0, -1):
            end = pieces[count - 1].end()
            if operator := OPERATORS.get(" ".join(query[start:end].lower().split())):
                return count, _token(*operator, start, end)
            if pieces[count - 1]["sign"] != "-" and (name := names.find(query[start:end])):
                return count, _token("NAME", name, start, end)
    return 1, _token(*_single(query, pieces[0], names), start, pieces[0].end())


def _single(query: str, piece: re.Match[str], names: Names) -> tuple[str, str]:
    def error(problem: str) -> QuerySyntaxError:
        return QuerySyntaxError(query, piece.start(), problem)

    if piece["sign"]:
        return _SIGNS[piece["sign"]], piece["sign"]
    if piece["quoted"] is not None and not piece["closed"]:
        raise error("this quotation mark is never closed")
    stray = re.match(r"([A-Za-z]+):.", piece[0])
    key = (piece["key"] or piece["filter"] or (stray[1] if stray else "")).lower()
    value = piece["quoted"] or piece["value"] or ""
    if key and key not in FILTERS:
        raise error(f"there is no filter {key}:, only taken:, in: and like:. Quote plain text")
    if key and not value.strip():
        raise error(f"{key}: needs a value straight after the colon, in quotes if it has spaces")
    if key:
        return key.upper(), value
    if piece["quoted"] is None:
        return "WORD", piece[0]
    if not value.strip():
        raise error("there is nothing between these quotation marks")
    name = names.find(value)
    return ("QUOTED_NAME", name) if name else ("PHRASE", " ".join(value.split()))
