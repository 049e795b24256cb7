"""Inheritance: a concept has the properties of what it is, but for the exceptions nearer to it."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from petrilens.kb.knowledge import HIERARCHY, OPPOSITES, TRAINING_PREFIX, Knowledge, Relation
from petrilens.kb.names import Lexicon

type Path = tuple[Relation, ...]
type Arcs = Mapping[str, Sequence[Relation]]

_OPPOSITE = {**dict(OPPOSITES), **{no: yes for yes, no in OPPOSITES}}


@dataclass(frozen=True)
class Property:
    """One thing that holds of a concept, as in "cannot fly".

    `path` runs up `is_a` to `source`, the concept of which it is stated, and ends with that
    statement. `overrides` names the farther concepts that say the opposite.
    """

    relation: str
    object: str
    truth: float
    source: str
    path: Path
    overrides: tuple[str, ...] = ()


def describe(knowledge: Knowledge, concept: str) -> list[Property]:
    """What `concept` is, then what holds of it, each nearest first. Statistics are left out."""
    name = Lexicon(knowledge.concepts.values()).require(concept)
    parents = arcs(knowledge.relations("is_a"))
    ancestors = best_paths(parents, name)
    kinds = [_property(path) for path in ancestors.values() if path]
    claims = defaultdict(list)
    for statement in knowledge.of(Relation):
        if statement.subject in ancestors and _is_heritable(statement):
            claims[statement.relation, statement.object].append(statement)
    steps = _steps(parents, name)

    def beats(one: Relation, other: Relation) -> bool:
        """Of two equally near, the one that is a kind of the other is the exception."""
        if steps[one.subject] != steps[other.subject]:
            return steps[one.subject] < steps[other.subject]
        is_below = other.subject in _steps(parents, one.subject)
        return is_below and one.subject not in _steps(parents, other.subject)

    held = []
    for (relation, target), statements in claims.items():
        denials = claims.get((_OPPOSITE.get(relation, ""), target), [])
        standing = [s for s in statements if not any(beats(denial, s) for denial in denials)]
        if standing:
            best = max(((*ancestors[s.subject], s) for s in standing), key=_merit)
            held.append(_property(best, (d.subject for d in denials if beats(best[-1], d))))
    return sorted(kinds, key=_nearness) + sorted(held, key=_nearness)


def arcs(statements: Iterable[Relation]) -> Arcs:
    """The statements about each concept. One of truth 0 says nothing."""
    by_subject = defaultdict(list)
    for statement in statements:
        if statement.truth > 0:
            by_subject[statement.subject].append(statement)
    return dict(by_subject)


def best_paths(leaving: Arcs, start: str) -> dict[str, Path]:
    """The truest path to each concept that `start` reaches; of equally true ones, the shortest."""
    paths: dict[str, Path] = {}
    queue: list[tuple[float, int, str, tuple[str, ...], Path]] = [(-1.0, 0, start, (), ())]
    while queue:
        *_, name, _, path = heapq.heappop(queue)
        if name not in paths:
            paths[name] = path
            for step in leaving.get(name, ()):
                longer = (*path, step)
                heapq.heappush(
                    queue, (-truth_of(longer), len(longer), step.object, step.key, longer)
                )
    return paths


def truth_of(path: Path) -> float:
    """The token that firing along `path` leaves of a token of 1."""
    return math.prod((min(step.truth, 1.0) for step in path), start=1.0)


def _steps(parents: Arcs, start: str) -> dict[str, int]:
    steps, queue = {start: 0}, [start]
    for name in queue:
        for statement in parents.get(name, ()):
            if statement.object not in steps:
                steps[statement.object] = steps[name] + 1
                queue.append(statement.object)
    return steps


def _is_heritable(statement: Relation) -> bool:
    is_statistic = (
        statement.origin.startswith(TRAINING_PREFIX) and statement.relation not in HIERARCHY
    )
    return statement.relation != "is_a" and statement.truth > 0 and not is_statistic


def _property(path: Path, overrides: Iterable[str] = ()) -> Property:
    last = path[-1]
    return Property(last.relation, last.object, truth_of(path), last.subject, path, (*overrides,))


def _merit(path: Path) -> tuple[float, int]:
    return truth_of(path), -len(path)


def _nearness(held: Property) -> tuple[int, float, str, str]:
    return len(held.path), -held.truth, held.relation, held.object
