"""From a query's tree to Cypher. What the user typed is only ever a parameter."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from types import MappingProxyType
from typing import Any, Literal

from petrilens.cypher import clauses, fuzzy, spatial
from petrilens.cypher.clauses import truth_of
from petrilens.cypher.planning import IndexedTerm, least_truths, required
from petrilens.cypher.tree import (
    And,
    AtLeast,
    Condition,
    Filtered,
    Has,
    Not,
    Or,
    Placed,
    Query,
    Scored,
)

type Order = Literal["truth", "date", "id"]

_NEGLIGIBLE = 0.001
"""Under a `not`, a score below this counts as none, which spares sending every photo's."""
_ORDERS = MappingProxyType(
    {
        "truth": "truth DESC, id",
        "date": "coalesce(photo.taken, '') DESC, truth DESC, id",
        "id": "id",
    }
)


type Scores = Callable[[Scored, float], Mapping[str, float]]
"""Gives, for a term and a floor, the truth of each photo that reaches the floor, by id."""


class Parameters(dict[str, Any]):
    """The parameters of a statement that is being written."""

    def add(self, stem: str, value: object) -> str:
        """Add one under the first free number of `stem`, and return how Cypher names it."""
        name = next(f"{stem}{n}" for n in count(1) if f"{stem}{n}" not in self)
        self[name] = value
        return f"${name}"


@dataclass(frozen=True)
class Statement:
    """Cypher and its parameters."""

    text: str
    parameters: dict[str, Any]


def compile_query(
    query: Query,
    scores: Scores,
    *,
    floor: float,
    start_terms: Collection[IndexedTerm] | None,
    join: bool = False,
    order: Order = "truth",
    among: int | None = None,
    limit: int | None = None,
) -> Statement:
    """The statement that finds the photos whose truth is at least `floor`, which is above 0.

    Its rows are `id`, `truth`, `paths` and `taken`.
    Only photos that reach the floor on one of `start_terms` can match; None lets any match. `join`
    changes how their annotations are found, and never the answer. With neither, `among` keeps to so
    many photos, the first by id.
    """
    compiler = _Compiler(query, scores, floor)
    truth = compiler.truth(query, negated=False)
    lines = (
        compiler.join_clauses(start_terms) if join else compiler.lookup_clauses(start_terms, among)
    )
    lines += compiler.remaining_clauses(needs_photo=order == "date")
    has_photo = compiler.has_photo
    lines += [
        f"WITH id, {'photo, ' if has_photo else ''}{truth} AS truth",
        "WHERE truth >= $floor",
    ]
    if limit is not None:
        compiler.parameters["limit"] = limit
        lines.append(f"WITH * ORDER BY {_ORDERS[order]} LIMIT $limit")
    if not has_photo:
        lines.append(clauses.PHOTO)
    lines += [
        "RETURN id, truth, photo.paths AS paths, photo.taken AS taken",
        f"ORDER BY {_ORDERS[order]}",
    ]
    return Statement("\n".join(lines), dict(compiler.parameters))


def compile_seek(condition: Condition, limit: int) -> Statement | None:
    """The statement for the `ids` of up to `limit` matches, if an index can find them."""
    parameters = Parameters(limit=limit)
    seek = condition.seek(parameters.add)
    text = f"{seek}\nWITH DISTINCT photo LIMIT $limit\nRETURN collect(photo.id) AS ids"
    return Statement(text, dict(parameters)) if seek else None


def compile_tests(conditions: Sequence[Condition], ids: Sequence[str]) -> Statement:
    """The statement that gives each photo's `id`, and whether each condition `holds` for it."""
    parameters = Parameters(ids=ids)
    tests = ", ".join(f"coalesce({one.cypher(parameters.add)}, false)" for one in conditions)
    text = f"UNWIND $ids AS id\n{clauses.PHOTO}\nRETURN id, [{tests}] AS holds"
    return Statement(text, dict(parameters))


class _Compiler:
    """Collects, while it writes the expression for a truth, what that expression reads."""

    def __init__(self, query: Query, scores: Scores, floor: float) -> None:
        self.parameters = Parameters(floor=floor)
        self._add = self.parameters.add
        self.has_photo = False
        self._query = query
        self._scores = scores
        self._floor = floor
        self._annotations: dict[str, str] = {}
        self._score_parameters: dict[tuple[Scored, bool], str] = {}
        self._extents: dict[str, None] = {}
        self._counted: dict[str, None] = {}
        self._reads_photo = False

    def truth(self, query: Query, negated: bool) -> str:
        """The Cypher expression for a query's truth. It is `negated` under a `not`."""
        match query:
            case Has(concept):
                return f"coalesce({truth_of(self._annotation(concept))}, 0.0)"
            case AtLeast(concept, count):
                variable = self._annotation(concept)
                self._counted[variable] = None
                return f"coalesce({variable}.counts[{self._add('further', count - 2)}], 0.0)"
            case Filtered():
                raise TypeError(f"{query} was not given to its filter")
            case Placed(subject, word, object_):
                pair = (self._annotation(subject), self._annotation(object_))
                self._extents |= dict.fromkeys(pair)
                both = [self.truth(Has(concept), negated) for concept in (subject, object_)]
                return fuzzy.conjunction([*both, spatial.fit(word, *pair, self._add)])
            case Scored():
                return f"coalesce({self._scored(query, negated)}[id], 0.0)"
            case Condition():
                self._reads_photo = True
                return f"CASE WHEN {query.cypher(self._add)} THEN 1.0 ELSE 0.0 END"
            case Not(operand):
                return fuzzy.complement(self.truth(operand, negated=True))
            case And(operands):
                return fuzzy.conjunction([self.truth(operand, negated) for operand in operands])
            case Or(operands):
                return fuzzy.greatest([self.truth(operand, negated) for operand in operands])

    def join_clauses(self, start_terms: Collection[IndexedTerm] | None) -> list[str]:
        """The clauses that find the candidates by joining their concepts' index entries."""
        floors = {
            self._annotations[concept]: "$floor" if least else "0"
            for concept, least in least_truths(self._query, self._floor).items()
        }
        nodes = self._extents | self._counted
        return clauses.join(
            floors, nodes, self._scored_starts(start_terms or ()), start_terms is None
        )

    def lookup_clauses(
        self, start_terms: Collection[IndexedTerm] | None, among: int | None
    ) -> list[str]:
        """The clauses that find the candidates, and then look up each one's annotations."""
        wanted = list(self._annotations.values())
        starts = sorted(
            self._annotations[s.concept] for s in start_terms or () if isinstance(s, Has)
        )
        if start_terms is None:
            self.has_photo = True
            lines = [clauses.EVERY_PHOTO, "WITH photo, photo.id AS id"]
            lines += [f"ORDER BY id LIMIT {self._add('among', among)}"] if among else []
        elif len(starts) == len(start_terms) == 1:
            wanted.remove(starts[0])
            lines = clauses.with_concept(starts[0])
        else:
            lines = clauses.any_of(starts, self._scored_starts(start_terms))
        return [*lines, *self._photo_clause(), *clauses.lookup(wanted)] if wanted else lines

    def remaining_clauses(self, needs_photo: bool) -> list[str]:
        """The clauses that read the candidates' photos and extents, where those are needed.

        They are costly, so the candidates that are too weak in any case are dropped first.
        """
        lines = self._photo_clause() if needs_photo or self._reads_photo else []
        if self._extents:
            lines.append(f"WITH *, {', '.join(map(spatial.extent, self._extents))}")
        needed = [truth_of(self._annotations[name]) for name in sorted(required(self._query))]
        if lines and needed:
            lines.insert(0, f"WITH * WHERE {' AND '.join(f'{one} >= $floor' for one in needed)}")
        return lines

    def _photo_clause(self) -> list[str]:
        """The clause that binds `photo`, or none if an earlier one did."""
        had, self.has_photo = self.has_photo, True
        return [] if had else [clauses.PHOTO]

    def _scored_starts(self, start_terms: Collection[IndexedTerm]) -> list[str]:
        return sorted(self._scored(s, False) for s in start_terms if not isinstance(s, Has))

    def _annotation(self, concept: str) -> str:
        """A variable for the concept's annotation; the parameter of that name is the concept."""
        if concept not in self._annotations:
            self._annotations[concept] = self._add("c", concept).removeprefix("$")
        return self._annotations[concept]

    def _scored(self, term: Scored, negated: bool) -> str:
        """The parameter that maps photo ids to a term's truths.

        Outside a `not`, a truth below the floor cannot lift a photo over it, so is left out.
        """
        if (term, negated) not in self._score_parameters:
            truths = self._scores(term, _NEGLIGIBLE if negated else self._floor)
            self._score_parameters[term, negated] = self._add("looks", truths)
        return self._score_parameters[term, negated]
