"""From a tree back to the text of a query."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from petrilens.cypher.language.lexer import ABOUT, CONCEPT, QUOTES
from petrilens.cypher.language.parser import parse
from petrilens.cypher.language.vocabulary import Vocabulary
from petrilens.cypher.tree import (
    And,
    AtLeast,
    Filtered,
    Has,
    Not,
    Or,
    Phrase,
    Placed,
    Query,
    Sentence,
)
from petrilens.errors import UsageError


def spell(query: Query, vocabulary: Vocabulary | None = None) -> str:
    """A text that means the query. With a `vocabulary`, its names cannot be taken otherwise."""
    plain = _spelt(query, str)
    with suppress(UsageError):
        if vocabulary is None or parse(plain, vocabulary).query == query:
            return plain
    return _spelt(query, lambda name: _filter(CONCEPT, name))


def parts(operands: Sequence[Query]) -> Iterator[Query]:
    """Yield the operands of a conjunction, with the two limits of one count as one."""
    rest = list(reversed(operands))
    while rest:
        pair = rest[:-3:-1]
        yield And((rest.pop(), rest.pop())) if _limits(pair) else rest.pop()


def _limits(pair: Sequence[Query]) -> tuple[str, int, int] | None:
    """The concept, and its least and greatest number, if two operands state just that."""
    match pair:
        case [Has() | AtLeast() as first, Not(AtLeast(concept, count))] if first.concept == concept:
            least = first.count if isinstance(first, AtLeast) else 1
            return (concept, least, count - 1) if least < count else None
    return None


def _spelt(query: Query, name: Callable[[str], str]) -> str:
    def inner(operand: Query, *loose: type) -> str:
        is_count = isinstance(operand, And) and _limits(operand.operands)
        text = _spelt(operand, name)
        return f"({text})" if isinstance(operand, loose) and not is_count else text

    match query:
        case Has(concept):
            return name(concept)
        case AtLeast(concept, count):
            return f"at least {count} × {name(concept)}"
        case Not(AtLeast(concept, count)):
            return f"at most {count - 1} × {name(concept)}"
        case Placed(subject, word, object_):
            return f"{name(subject)} {word} {name(object_)}"
        case Filtered(key, value):
            return _filter(key, value)
        case Sentence(phrase):
            return f"{ABOUT}:{_quoted(phrase)}"
        case Phrase(phrase):
            return _quoted(phrase)
        case Not(operand):
            return f"not {inner(operand, And, Or)}"
        case And(operands) if limits := _limits(operands):
            concept, least, most = limits
            return f"{least if least == most else f'{least} to {most}'} × {name(concept)}"
        case And(operands):
            return " and ".join(inner(part, And, Or) for part in parts(operands))
        case Or(operands):
            return " or ".join(inner(operand, Or) for operand in operands)
    raise TypeError(f"{query!r} is what a filter made, and has no text")


def _filter(key: str, value: str) -> str:
    return f"{key}:{_quoted(value) if re.search(rf'[\s(){QUOTES}]', value) else value}"


def _quoted(text: str) -> str:
    return '"' + re.sub(f"[{QUOTES}]", r"\g<0>\g<0>", text) + '"'
