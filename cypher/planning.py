"""Where a search starts, so that it reads few photos and still misses none.

`a and b` is never truer than `a`, and `a or b` is as true as one of them. So every photo whose
truth reaches some floor reaches it on one of a few terms, and an index lists those photos.
"""

from collections.abc import Callable
from dataclasses import dataclass

from petrilens.cypher.tree import And, AtLeast, Has, Not, Or, Placed, Query, Scored

IndexedTerm = Has | Scored
"""A term whose photos above a floor can be listed without reading the others."""


@dataclass(frozen=True)
class Start:
    """The terms to start from, and the highest cost among them."""

    cost: float
    terms: frozenset[IndexedTerm]


def cheapest_start(query: Query, cost: Callable[[IndexedTerm], float]) -> Start | None:
    """The cheapest terms on one of which every match must reach the floor.

    It is None if any photo may match, as for `not indoor` or `taken:2023`.
    """
    match query:
        case Has() | Scored():
            return Start(cost(query), frozenset({query}))
        case AtLeast(concept):
            return cheapest_start(Has(concept), cost)
        case Placed(subject, _, object_):
            return cheapest_start(And((Has(subject), Has(object_))), cost)
        case And(operands):
            starts = (cheapest_start(operand, cost) for operand in operands)
            return min(filter(None, starts), key=lambda start: start.cost, default=None)
        case Or(operands):
            found = [start for operand in operands if (start := cheapest_start(operand, cost))]
            if len(found) == len(operands):
                terms = frozenset(term for start in found for term in start.terms)
                return Start(max(start.cost for start in found), terms)
    return None


def required(query: Query) -> set[str]:
    """The concepts on each of which a photo must reach the floor."""
    match query:
        case Has(concept) | AtLeast(concept):
            return {concept}
        case Placed(subject, _, object_):
            return {subject, object_}
        case And(operands):
            return {concept for operand in operands for concept in required(operand)}
    return set()


def least_truths(query: Query, floor: float) -> dict[str, float]:
    """The least truth of each concept that can bear on a match. Under a `not`, any can."""
    match query:
        case Has(concept) | AtLeast(concept):
            return {concept: floor}
        case Placed(subject, _, object_):
            return {subject: floor, object_: floor}
        case Not(operand):
            return least_truths(operand, 0)
        case And(operands) | Or(operands):
            found = [pair for operand in operands for pair in least_truths(operand, floor).items()]
            return dict(sorted(found, key=lambda pair: -pair[1]))
    return {}
