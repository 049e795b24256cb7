"""From the text of a query to its tree. An operator that lacks an operand is passed over."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from petrilens.cypher.language.lexer import OWN_WORD, Kind, Token, name_token, phrase_text, tokens
from petrilens.cypher.language.lexer import QuerySyntaxError as QuerySyntaxError
from petrilens.cypher.language.sentences import Reader
from petrilens.cypher.language.vocabulary import Vocabulary
from petrilens.cypher.tree import (
    And,
    AtLeast,
    Filtered,
    Has,
    Or,
    Phrase,
    Placed,
    Query,
    Sentence,
    all_of,
    any_of,
    conjuncts,
    negation,
    terms,
)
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
    """A query's tree, and notes on how its words were taken.

    `positions` says where each filter stands in the text. `unplaced` are the phrases beside a
    spatial word, which was read as `and`: a phrase has no place in the photo.
    """

    query: Query
    notes: tuple[str, ...] = ()
    positions: tuple[tuple[Filtered, int], ...] = ()
    unplaced: tuple[str, ...] = ()


def parse(text: str, vocabulary: Vocabulary) -> Parsed:
    """The tree of a query. It raises `QuerySyntaxError`, which points at the place."""
    if not text.strip():
        raise UsageError("The query is empty. Name something to look for, such as: sea and sky")
    if len(text) > MAX_LENGTH:
        raise QuerySyntaxError(text, MAX_LENGTH, f"a query may have {MAX_LENGTH} characters")
    whole = None if text.lstrip().startswith("-") else name_token(text, 0, vocabulary)
    if whole and whole.concept and whole.query:
        return Parsed(whole.query)  # So a name is found whatever signs it holds.
    words = list(tokens(text, vocabulary))
    if whole and whole.query and [word.kind for word in words] != [Kind.DATE]:
        return Parsed(whole.query)
    _check_words(text, words, vocabulary)
    reader = Reader(vocabulary)
    words = [
        _about(word, reader, vocabulary) if word.kind is Kind.ABOUT else word for word in words
    ]
    parser = _Parser(text, list(reader.terms(words)))
    query = parser.disjunction() or Sentence(phrase_text(text), ())
    if _size(query) > MAX_TERMS:
        raise QuerySyntaxError(text, len(text), _TOO_MANY)
    positions = ((word.query, word.start) for word in words if isinstance(word.query, Filtered))
    return Parsed(query, tuple(reader.notes), tuple(positions), tuple(parser.unplaced))


def _about(token: Token, reader: Reader, vocabulary: Vocabulary) -> Token:
    """The term of `about:TEXT`, in which only the concepts have a meaning."""
    try:
        words = list(tokens(token.text, Vocabulary(vocabulary.concepts, keys=())))
    except QuerySyntaxError:
        words = []
    return replace(token, kind=Kind.TERM, query=reader.sentence(words, phrase_text(token.text)))


def _size(query: Query) -> int:
    return sum(not _is_own_word(term) for term in terms(query))


def _is_own_word(query: Query) -> bool:
    return isinstance(query, Filtered) and query.key == OWN_WORD


def _check_words(text: str, words: Sequence[Token], vocabulary: Vocabulary) -> None:
    """Refuse unmatched brackets, deep nesting, and in a rule any unknown word."""
    opened: list[Token] = []
    negations = 0
    for word in words:
        negations = negations + 1 if word.kind is Kind.NOT else 0
        if word.kind is Kind.OPEN:
            opened.append(word)
        elif word.kind is Kind.CLOSE:
            if not opened:
                raise QuerySyntaxError(text, word.start, "this bracket was never opened")
            opened.pop()
        elif word.kind is Kind.WORD and not vocabulary.free_text:
            raise QuerySyntaxError(text, word.start, f"{word.text!r} is not a concept")
        if len(opened) > MAX_NESTING or negations > MAX_NESTING:
            raise QuerySyntaxError(text, word.start, f"a query may nest {MAX_NESTING} deep")
    if opened:
        raise QuerySyntaxError(text, opened[-1].start, "this bracket is never closed")


class _Parser:
    """Recursive descent, with a method for each level of binding. None stands for no operand."""

    def __init__(self, text: str, words: Sequence[Token]) -> None:
        self._text = text
        self._ahead = list(reversed(words))
        self.unplaced: dict[str, None] = {}

    def _sees(self, *kinds: Kind) -> bool:
        return bool(self._ahead) and self._ahead[-1].kind in kinds

    def _takes(self, *kinds: Kind) -> Token | None:
        return self._ahead.pop() if self._sees(*kinds) else None

    def disjunction(self) -> Query | None:
        operands = [self._conjunction()]
        while self._takes(Kind.OR):
            operands.append(self._conjunction())
        return any_of(filter(None, operands)) if any(operands) else None

    def _conjunction(self) -> Query | None:
        """With or without `and`, so `a without b` is `a not b` is `a and not b`."""
        operands = []
        while self._ahead and not self._sees(Kind.OR, Kind.CLOSE):
            if not self._takes(Kind.AND, Kind.SPATIAL):
                operands.append(self._negation())
        return all_of(filter(None, operands)) if any(operands) else None

    def _negation(self) -> Query | None:
        if not self._takes(Kind.NOT):
            return self._placement()
        while self._takes(Kind.SPATIAL):  # As in `dog not on sofa`.
            pass
        operand = self._negation()
        return operand and negation(operand)

    def _placement(self) -> Query | None:
        """A chain of spatial words, where `a above b above c` is `a above b and b above c`."""
        first = subject = self._atom()
        links: list[Query] = []
        size = 0
        while subject and (word := self._spatial_word()) and (object_ := self._atom()):
            size += _size(subject) * _size(object_)
            if size > MAX_TERMS:
                raise QuerySyntaxError(self._text, word.start, _TOO_MANY)
            placed = self._place(subject, word.word, object_)
            links += [subject, negation(placed)] if word.kind is Kind.NOT else [placed]
            subject = object_
        return all_of(links) if links else first

    def _spatial_word(self) -> Token | None:
        """The next spatial word. It has the kind NOT if it is denied."""
        if [token.kind for token in self._ahead[-2:]] == [Kind.SPATIAL, Kind.NOT]:
            self._ahead.pop()
            return replace(self._ahead.pop(), kind=Kind.NOT)
        return self._takes(Kind.SPATIAL)

    def _atom(self) -> Query | None:
        if self._takes(Kind.OPEN):
            inner = self.disjunction()
            self._takes(Kind.CLOSE)
            return inner
        token = self._takes(Kind.NAME, Kind.TERM, Kind.DATE, Kind.NUMBER)
        return token.query if token else None

    def _place(self, subject: Query, word: str, object_: Query) -> Query:
        """One spatial word over groups: `(a or b) on c` is `a on c or b on c`; `and` likewise."""
        sides = [subject, object_]
        if not all(map(_is_placeable, sides)):
            phrases = (side.phrase for side in sides if isinstance(side, Phrase | Sentence))
            self.unplaced |= dict.fromkeys(phrases)
            return all_of(sides)
        for at, side in enumerate(sides):

            def with_side(new: Query, at: int = at) -> Query:
                return self._place(*((new, word, object_), (subject, word, new))[at])

            match side:
                case Or(operands):  # A word of the user's own has no place, unlike its concept.
                    return any_of(with_side(one) for one in operands if not _is_own_word(one))
                case And(operands):
                    new = all_of(with_side(one) if _is_placeable(one) else one for one in operands)
                    return all_of(sorted(conjuncts(new), key=lambda one: isinstance(one, Placed)))
                case AtLeast(concept):
                    return all_of([side, with_side(Has(concept))])
        assert isinstance(subject, Has)
        assert isinstance(object_, Has)
        return Placed(subject.concept, word, object_.concept)


def _is_placeable(query: Query) -> bool:
    if isinstance(query, And | Or):
        return any(map(_is_placeable, query.operands))
    return isinstance(query, Has | AtLeast)
