"""What a query means, apart from how it was typed. Every node gives a photo a truth in [0, 1]."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Has:
    """The truth of the photo's annotation with a concept; 0 if it has none."""

    concept: str


@dataclass(frozen=True)
class Placed:
    """Two concepts, and how well their extents fit a spatial word."""

    subject: str
    word: str
    object: str


@dataclass(frozen=True)
class Looks:
    """How much the whole photo looks like a phrase."""

    phrase: str


@dataclass(frozen=True)
class Like:
    """How much the photo looks like another, which is given by its path or its id."""

    photo: str


@dataclass(frozen=True)
class Taken:
    """1 if the photo was taken from `first` to `last`, which are the starts of ISO dates."""

    first: str
    last: str


@dataclass(frozen=True)
class Within:
    """1 if one of the photo's files lies in or below a folder."""

    folder: str


@dataclass(frozen=True)
class Not:
    operand: Query


@dataclass(frozen=True)
class And:
    operands: tuple[Query, ...]


@dataclass(frozen=True)
class Or:
    operands: tuple[Query, ...]


type Term = Has | Placed | Looks | Like | Taken | Within
type Query = Term | Not | And | Or


def terms(query: Query) -> Iterator[Term]:
    """The leaves, from left to right."""
    match query:
        case Not(operand):
            yield from terms(operand)
        case And(operands) | Or(operands):
            for operand in operands:
                yield from terms(operand)
        case _:
            yield query
