"""What a query means, apart from how it was typed. Every node gives a photo a truth in [0, 1]."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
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


class Scored:
    """A term whose truths are computed outside the graph, and sent to it as a parameter."""


@dataclass(frozen=True)
class Phrase(Scored):
    """How much the whole photo looks like a phrase."""

    phrase: str


@dataclass(frozen=True)
class Keyword(Scored):
    """1 for a photo with a keyword of the user's in one of these folded spellings.

    Where it stands in for a `concept`, a photo on which the user rejected that has 0.
    """

    spellings: tuple[str, ...]
    concept: str | None = None


type AddParameter = Callable[[str, object], str]
"""Takes a stem such as "since" and a value. Returns the new parameter, such as `$since1`."""


class Condition(ABC):
    """A term that is 1 or 0 for each photo. A subclass is a frozen dataclass."""

    @abstractmethod
    def cypher(self, parameter: AddParameter) -> str:
        """A Cypher predicate on the node `photo`, where null counts as false.

        Whatever the user typed goes through `parameter`, and never into the text.
        """

    def prefers(self, path: str) -> bool:
        """Whether a match is shown by this one of its photo's files, before the others."""
        return False


@dataclass(frozen=True)
class Not:
    """The complement of a truth."""

    operand: Query


@dataclass(frozen=True)
class And:
    """The product of the truths."""

    operands: tuple[Query, ...]


@dataclass(frozen=True)
class Or:
    """The greatest of the truths."""

    operands: tuple[Query, ...]


type Term = Has | Placed | Scored | Condition
type Query = Term | Not | And | Or


def terms(query: Query) -> Iterator[Term]:
    """Yield the leaves of the tree, from left to right."""
    match query:
        case Not(operand):
            yield from terms(operand)
        case And(operands) | Or(operands):
            for operand in operands:
                yield from terms(operand)
        case _:
            yield query
