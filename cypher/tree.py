"""What a query means, apart from how it was typed. Every node gives a photo a truth in [0, 1].

The same tree compiles to Cypher, which searches, and to transitions, which define a concept.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Has:
    """The truth of the photo's annotation with a concept; 0 if it has none."""

    concept: str


@dataclass(frozen=True)
class AtLeast:
    """The truth of the `count`-th surest object of a concept. `count` is 2 or more."""

    concept: str
    count: int


@dataclass(frozen=True)
class Placed:
    """Two concepts, and how well their extents fit a spatial word."""

    subject: str
    word: str
    object: str


@dataclass(frozen=True)
class Filtered:
    """A filter as it is written. Before a search, its `Filter` turns it into another term."""

    key: str
    value: str


class Scored:
    """A term whose truths are computed outside the graph, and sent to it as a parameter."""


@dataclass(frozen=True)
class Phrase(Scored):
    """How much the whole photo looks like a phrase."""

    phrase: str


@dataclass(frozen=True)
class Sentence(Scored):
    """A phrase, whose odds the concepts that it names raise or lower."""

    phrase: str
    concepts: tuple[str, ...]


@dataclass(frozen=True)
class Listed(Scored):
    """1 for the photos with these ids."""

    ids: frozenset[str]


type AddParameter = Callable[[str, object], str]
"""Takes a stem such as "since" and a value. Returns the new parameter, such as `$since1`."""


class Condition(ABC):
    """A term that is 1 or 0 for each photo. A subclass is a frozen dataclass."""

    @abstractmethod
    def cypher(self, parameter: AddParameter) -> str:
        """A Cypher predicate on the node `photo`, where null counts as false.

        Whatever the user typed goes through `parameter`, and never into the text.
        """

    def seek(self, parameter: AddParameter) -> str | None:
        """Clauses that bind `photo` to just the matches by way of an index, if there is one."""
        return None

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


type Term = Has | AtLeast | Placed | Filtered | Scored | Condition
type Query = Term | Not | And | Or


def all_of(operands: Iterable[Query]) -> Query:
    """The conjunction of at least one query, with no `And` directly inside it."""
    flat = tuple(part for one in operands for part in conjuncts(one))
    return And(flat) if len(flat) > 1 else flat[0]


def any_of(operands: Iterable[Query]) -> Query:
    """The disjunction of at least one query, with no `Or` directly inside it."""
    flat = (part for one in operands for part in (one.operands if isinstance(one, Or) else [one]))
    distinct = tuple(dict.fromkeys(flat))
    return Or(distinct) if len(distinct) > 1 else distinct[0]


def negation(operand: Query) -> Query:
    """The complement of a query."""
    return operand.operand if isinstance(operand, Not) else Not(operand)


def at_least(concept: str, count: int) -> Query:
    """The query for `count` objects of a concept or more, where one is the concept itself."""
    return AtLeast(concept, count) if count > 1 else Has(concept)


def conjuncts(query: Query) -> tuple[Query, ...]:
    """The parts that must all hold."""
    return query.operands if isinstance(query, And) else (query,)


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


def mapped(query: Query, change: Callable[[Term], Query]) -> Query:
    """The tree with each leaf replaced."""
    match query:
        case Not(operand):
            return Not(mapped(operand, change))
        case And(operands) | Or(operands):
            return type(query)(tuple(mapped(operand, change) for operand in operands))
        case _:
            return change(query)


def concepts_in(query: Query) -> Iterator[str]:
    """Yield the concepts that a query names, from left to right."""
    for term in terms(query):
        match term:
            case Has(concept) | AtLeast(concept):
                yield concept
            case Placed(subject, _, object_):
                yield from (subject, object_)
            case Sentence(_, concepts):
                yield from concepts


def denied_in(query: Query) -> Iterator[str]:
    """Yield the concepts that a query names under a `not`."""
    match query:
        case Not(operand):
            yield from concepts_in(operand)
        case And(operands) | Or(operands):
            for operand in operands:
                yield from denied_in(operand)


def renamed(query: Query, names: Mapping[str, str]) -> Query:
    """The tree with the new one of `names` for each old one."""

    def new(name: str) -> str:
        return names.get(name, name)

    def change(term: Term) -> Term:
        match term:
            case Has(concept):
                return Has(new(concept))
            case AtLeast(concept, count):
                return AtLeast(new(concept), count)
            case Placed(subject, word, object_):
                return Placed(new(subject), word, new(object_))
            case Sentence(phrase, concepts):
                return Sentence(phrase, tuple(map(new, concepts)))
        return term

    return mapped(query, change)
