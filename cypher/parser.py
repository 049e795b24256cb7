"""From the text of a query to its tree."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, cast

from lark import Lark, Token, Transformer, UnexpectedToken, v_args
from lark.exceptions import VisitError
from lark.lexer import Lexer

from petrilens.cypher.filters import Filter, Names
from petrilens.cypher.lexer import QuerySyntaxError as QuerySyntaxError
from petrilens.cypher.lexer import tokens
from petrilens.cypher.tree import And, Has, Not, Or, Phrase, Placed, Query
from petrilens.cypher.tree import terms as terms_of
from petrilens.errors import UsageError

MAX_LENGTH = 4000
"""Characters."""
MAX_NESTING = 20
"""Open brackets, and `not`s in a row."""
MAX_TERMS = 100
"""Names, phrases and filters. A spatial word counts once for each pair that it compares."""

_TOO_MANY = f"a query may have {MAX_TERMS} terms. Use a concept that covers several"


@dataclass(frozen=True)
class Parsed:
    """A query's tree, and the phrases that stood beside a spatial word.

    Such a word was read as `and`, since a phrase has no place in the photo.
    """

    query: Query
    unplaced: tuple[str, ...] = ()


def parse(text: str, names: Names, filters: Mapping[str, Filter]) -> Parsed:
    """The tree of a query. `filters` holds each filter under its key.

    It raises `QuerySyntaxError`, which points at the place.
    """
    if not text.strip():
        raise UsageError("The query is empty. Name something to look for, such as: sea and sky")
    if len(text) > MAX_LENGTH:
        raise QuerySyntaxError(text, MAX_LENGTH, f"a query may have {MAX_LENGTH} characters")
    if not text.lstrip().startswith("-") and (name := names.find(text)):
        return Parsed(Has(name))  # So a name is found whatever signs it holds.
    words = list(tokens(text, names, filters))
    _check_limits(text, words)
    builder = _Builder(text, names, filters)
    try:
        query = builder.transform(_grammar().parse(cast(str, words)))
    except UnexpectedToken as error:
        raise _unexpected(text, error) from None
    except VisitError as error:
        raise error.orig_exc from None
    if _size(query) > MAX_TERMS:
        raise QuerySyntaxError(text, len(text), _TOO_MANY)
    return Parsed(query, tuple(builder.unplaced))


class _PassThroughLexer(Lexer):
    """Hands the parser the tokens that it is given in place of a text."""

    def __init__(self, _: object) -> None:
        pass

    def lex(self, words: Sequence[Token]) -> Iterator[Token]:  # type: ignore[override]
        return iter(words)


@cache
def _grammar() -> Lark:
    text = (files("petrilens.cypher") / "grammar.lark").read_text(encoding="utf-8")
    return Lark(text, parser="lalr", lexer=_PassThroughLexer)


def _size(query: Query) -> int:
    return sum(1 for _ in terms_of(query))


def _check_limits(text: str, words: Sequence[Token]) -> None:
    """Refuse deep nesting, before any recursion.

    Brackets are matched here too, to point at the one that is open.
    """
    opened: list[Token] = []
    negations = 0
    for word in words:
        negations = negations + 1 if word.type == "_NOT" else 0
        if word.type == "_OPEN":
            opened.append(word)
        elif word.type == "_CLOSE":
            if not opened:
                raise _error_at(text, word, "this bracket was never opened")
            opened.pop()
        if len(opened) > MAX_NESTING or negations > MAX_NESTING:
            raise _error_at(text, word, f"a query may nest {MAX_NESTING} deep")
    if opened:
        raise _error_at(text, opened[-1], "this bracket is never closed")


def _error_at(text: str, token: Token, problem: str) -> QuerySyntaxError:
    return QuerySyntaxError(text, token.start_pos or 0, problem)


def _unexpected(text: str, error: UnexpectedToken) -> QuerySyntaxError:
    if error.token.type == "$END":
        return QuerySyntaxError(text, len(text), "something to look for must follow")
    if error.token.type == "SPATIAL":
        return _error_at(text, error.token, f"'{error.token}' needs a concept on each side")
    return _error_at(text, error.token, "a concept, quoted text or a bracket must come here")


@v_args(inline=True)
class _Builder(Transformer[Token, Query]):
    """Builds the tree, with one method for each rule of the grammar."""

    def __init__(self, text: str, names: Names, filters: Mapping[str, Filter]) -> None:
        super().__init__()
        self._text, self._names, self._filters = text, names, filters
        self.unplaced: dict[str, None] = {}

    def disjunction(self, *operands: Query) -> Query:
        return Or(operands)

    def conjunction(self, *operands: Query) -> Query:
        return And(operands)

    def complement(self, operand: Query) -> Query:
        return operand.operand if isinstance(operand, Not) else Not(operand)

    def name(self, token: Token) -> Query:
        return Has(str(token))

    def phrase(self, token: Token) -> Query:
        return Phrase(token.encode(errors="replace").decode())

    def filter(self, token: Token) -> Query:
        key, _, value = token.partition(":")
        try:
            return self._filters[key].parse(value, self._names)
        except ValueError as error:
            raise _error_at(self._text, token, str(error)) from None

    def placement(self, *parts: Any) -> Query:
        """A chain of spatial words, where `a above b above c` is `a above b and b above c`."""
        links = list(zip(parts[:-1:2], parts[1::2], parts[2::2], strict=True))
        if sum(_size(subject) * _size(object_) for subject, _, object_ in links) > MAX_TERMS:
            raise _error_at(self._text, parts[1], _TOO_MANY)
        placed = tuple(self._place(*link) for link in links)
        return And(placed) if len(placed) > 1 else placed[0]

    def _place(self, subject: Query, word: Token, object_: Query) -> Query:
        """One spatial word over groups: `(a or b) on c` is `a on c or b on c`; `and` likewise."""
        match subject, object_:
            case (And() | Or() as group, _):
                return type(group)(tuple(self._place(x, word, object_) for x in group.operands))
            case (_, And() | Or() as group):
                return type(group)(tuple(self._place(subject, word, x) for x in group.operands))
            case (Has(first), Has(second)):
                return Placed(first, str(word), second)
            case (Has() | Phrase(), Has() | Phrase()):
                sides = (subject, object_)
                self.unplaced |= {side.phrase: None for side in sides if isinstance(side, Phrase)}
                return And(sides)
        raise _error_at(
            self._text, word, f"'{word}' compares only concepts, joined by 'and' or 'or'"
        )
