"""From the text of a query to its tree."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, cast

from lark import Lark, Token, Transformer, UnexpectedToken, v_args
from lark.exceptions import VisitError
from lark.lexer import Lexer

from petrilens.cypher.filters import Filter, Names
from petrilens.cypher.lexer import FILLERS, tokens
from petrilens.cypher.lexer import QuerySyntaxError as QuerySyntaxError
from petrilens.cypher.tree import And, Has, Keyword, Not, Or, Phrase, Placed, Query
from petrilens.cypher.tree import terms as terms_of
from petrilens.errors import UsageError

MAX_LENGTH = 4000
"""Characters."""
MAX_NESTING = 20
"""Open brackets, and `not`s in a row."""
MAX_TERMS = 100
"""Names, phrases and filters. A spatial word counts once for each pair that it compares."""
MAX_KEYWORD_WORDS = 8
"""A keyword of more words is found only as the whole query, or by its filter."""

_TOO_MANY = f"a query may have {MAX_TERMS} terms. Use a concept that covers several"


@dataclass(frozen=True)
class Parsed:
    """A query's tree, and the phrases that stood beside a spatial word.

    Such a word was read as `and`, since a phrase has no place in the photo.
    """

    query: Query
    unplaced: tuple[str, ...] = ()


type Keywords = Callable[[str, str | None], Keyword | None]
"""Gives the user's keyword that a text spells, or the concept which that text names."""


@dataclass
class _Vocabulary:
    """The concepts and the user's keywords, as the names that the lexer looks for."""

    concepts: Names
    keywords: Keywords
    longest: int

    def find(self, text: str) -> str | None:
        """The text itself, if it has a meaning."""
        return text if self.meaning(text) else None

    def meaning(self, text: str) -> Query | None:
        """The concept or the keyword that a text spells, or either where it spells both."""
        if (concept := self.concepts.find(text)) is None:
            return None if text.lower() in FILLERS else self.keywords(text, None)
        keyword = self.keywords(text, concept)
        return Or((Has(concept), keyword)) if keyword else Has(concept)


def parse(
    text: str, names: Names, filters: Mapping[str, Filter], keywords: Keywords = lambda *_: None
) -> Parsed:
    """The tree of a query. `filters` holds each filter under its key.

    It raises `QuerySyntaxError`, which points at the place.
    """
    if not text.strip():
        raise UsageError("The query is empty. Name something to look for, such as: sea and sky")
    if len(text) > MAX_LENGTH:
        raise QuerySyntaxError(text, MAX_LENGTH, f"a query may have {MAX_LENGTH} characters")
    vocabulary = _Vocabulary(names, keywords, max(names.longest, MAX_KEYWORD_WORDS))
    if not text.lstrip().startswith("-") and (meaning := vocabulary.meaning(text)):
        return Parsed(meaning)  # So a name is found whatever signs it holds.
    words = list(tokens(text, vocabulary, filters))
    _check_limits(text, words)
    builder = _Builder(text, vocabulary, filters)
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
    return sum(not _stands_in(term) for term in terms_of(query))


def _stands_in(query: Query) -> bool:
    """Whether this is a keyword that was added to the concept of the same name."""
    return isinstance(query, Keyword) and query.concept is not None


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

    def __init__(self, text: str, vocabulary: _Vocabulary, filters: Mapping[str, Filter]) -> None:
        super().__init__()
        self._text, self._vocabulary, self._filters = text, vocabulary, filters
        self.unplaced: dict[str, None] = {}

    def disjunction(self, *operands: Query) -> Query:
        return Or(operands)

    def conjunction(self, *operands: Query) -> Query:
        return And(operands)

    def complement(self, operand: Query) -> Query:
        return operand.operand if isinstance(operand, Not) else Not(operand)

    def name(self, token: Token) -> Query:
        meaning = cast(Query, self._vocabulary.meaning(str(token)))
        typed = self._text[token.start_pos : token.end_pos]
        if isinstance(meaning, Keyword) and typed != token:  # Quoted, so its looks count too.
            return Or((self.phrase(token), meaning))
        return meaning

    def phrase(self, token: Token) -> Query:
        return Phrase(token.encode(errors="replace").decode())

    def filter(self, token: Token) -> Query:
        key, _, value = token.partition(":")
        try:
            return self._filters[key].parse(value, self._vocabulary.concepts)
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
            case (Or((concept, keyword)), _) if _stands_in(keyword):  # A keyword has no place.
                return self._place(concept, word, object_)
            case (_, Or((concept, keyword))) if _stands_in(keyword):
                return self._place(subject, word, concept)
            case (And() | Or() as group, _):
                return type(group)(tuple(self._place(x, word, object_) for x in group.operands))
            case (_, And() | Or() as group):
                return type(group)(tuple(self._place(subject, word, x) for x in group.operands))
            case (Has(first), Has(second)):
                return Placed(first, str(word), second)
            case (Has() | Phrase() | Keyword(), Has() | Phrase() | Keyword()):
                sides = (subject, object_)
                self.unplaced |= {side.phrase: None for side in sides if isinstance(side, Phrase)}
                return And(sides)
        raise _error_at(
            self._text, word, f"'{word}' compares only concepts, joined by 'and' or 'or'"
        )
