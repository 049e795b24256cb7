"""Split a query into operators, filters, the names of concepts, and phrases that name none."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import groupby
from types import MappingProxyType

from lark import Token

from petrilens.cypher.filters import Names
from petrilens.errors import UsageError

OPERATORS = MappingProxyType(
    {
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
)
"""Each spelling, with its terminal in the grammar and its meaning."""

FILLERS = frozenset({"a", "an", "the", "in", "at", "with"})
"""Words that are passed over between names, so that "a dog in the snow" is `dog and snow`."""

_LONGEST_OPERATOR = max(len(spelling.split()) for spelling in OPERATORS)
QUOTES = '"“”„'
_SIGNS = MappingProxyType({"(": "_OPEN", ")": "_CLOSE", ",": "_AND", "-": "_NOT"})
_SHOWN = 24


class QuerySyntaxError(UsageError):
    """A query that cannot be read. `position` counts characters from 0."""

    def __init__(self, query: str, position: int, problem: str) -> None:
        before = ("…" if position > _SHOWN else "") + query[max(0, position - _SHOWN) : position]
        after = query[position:][:_SHOWN] + ("…" if len(query) - position > _SHOWN else "")
        place = re.sub(r"[\s\x00-\x1f]", " ", f"{before}►{after}")
        super().__init__(f"The query fails at character {position + 1} ({place}): {problem}.")
        self.position = position


def tokens(query: str, names: Names, keys: Collection[str]) -> Iterator[Token]:
    """Yield the terminals of the grammar, each with its place. `keys` are the filters'."""
    known = _scan(query, names, tuple(keys))
    for are_words, group in groupby(known, lambda token: token.type in ("NAME", "WORD")):
        run = list(group)
        yield from _names_or_phrase(query, run) if are_words else map(_unquoted, run)


def _token(kind: str, value: str, start: int | None, end: int | None) -> Token:
    return Token(kind, value, start_pos=start, end_pos=end)


def _unquoted(token: Token) -> Token:
    return token.update("NAME") if token.type == "QUOTED_NAME" else token


def _names_or_phrase(query: str, run: Sequence[Token]) -> list[Token]:
    """The names in a run of words, or the whole run as one phrase if any word is unknown.

    That is because "golden gate" is no kind of gate.
    """
    meant = [token for token in run if token.type == "NAME" or token.lower() not in FILLERS]
    if meant and all(token.type == "NAME" for token in meant):
        return meant
    start, end = run[0].start_pos, run[-1].end_pos
    return [_token("PHRASE", " ".join(query[start:end].split()), start, end)]


@cache
def _piece_pattern(keys: tuple[str, ...]) -> re.Pattern[str]:
    """The pattern of a sign, a quoted text, a filter with one of these keys, or a word."""
    return re.compile(
        rf"""(?P<sign>[(),]|-(?=[^\s-]))
        |(?:(?P<key>[A-Za-z]+):)?[{QUOTES}](?P<quoted>[^{QUOTES}]*)(?P<closed>[{QUOTES}])?
        |(?P<filter>(?i:{"|".join(keys) or "(?!)"})):(?P<value>[^\s()]*)
        |[^\s(),{QUOTES}]+""",
        re.VERBOSE,
    )


def _scan(query: str, names: Names, keys: tuple[str, ...]) -> Iterator[Token]:
    """Yield the tokens, with each word that is no name or operator as a WORD of its own."""
    pieces = list(_piece_pattern(keys).finditer(query))
    most = max(names.longest, _LONGEST_OPERATOR)
    index = 0
    while index < len(pieces):
        count, token = _longest_match(query, pieces[index : index + most], names, keys)
        index += count
        yield token


def _longest_match(
    query: str, pieces: Sequence[re.Match[str]], names: Names, keys: Sequence[str]
) -> tuple[int, Token]:
    """The longest name or operator that the pieces start with, and how many of them it takes."""
    start = pieces[0].start()
    if pieces[0].lastgroup is None:
        for count in range(len(pieces), 0, -1):
            end = pieces[count - 1].end()
            if operator := OPERATORS.get(" ".join(query[start:end].lower().split())):
                return count, _token(*operator, start, end)
            if pieces[count - 1]["sign"] != "-" and (name := names.find(query[start:end])):
                return count, _token("NAME", name, start, end)
    return 1, _token(*_single_piece(query, pieces[0], names, keys), start, pieces[0].end())


def _single_piece(
    query: str, piece: re.Match[str], names: Names, keys: Sequence[str]
) -> tuple[str, str]:
    """The terminal and the value of one piece that starts no name or operator."""

    def error(problem: str) -> QuerySyntaxError:
        return QuerySyntaxError(query, piece.start(), problem)

    if piece["sign"]:
        return _SIGNS[piece["sign"]], piece["sign"]
    if piece["quoted"] is not None and not piece["closed"]:
        raise error("this quotation mark is never closed")
    stray = re.match(r"([A-Za-z]+):.", piece[0])
    key = (piece["key"] or piece["filter"] or (stray[1] if stray else "")).lower()
    value = piece["quoted"] or piece["value"] or ""
    if key and key not in keys:
        known = " and ".join(", ".join(f"{one}:" for one in keys).rsplit(", ", 1))
        raise error(f"there is no filter {key}:, only {known}. Quote plain text")
    if key and not value.strip():
        raise error(f"{key}: needs a value straight after the colon, in quotes if it has spaces")
    if key:
        return "FILTER", f"{key}:{value}"
    if piece["quoted"] is None:
        return "WORD", piece[0]
    if not value.strip():
        raise error("there is nothing between these quotation marks")
    name = names.find(value)
    return ("QUOTED_NAME", name) if name else ("PHRASE", " ".join(value.split()))
