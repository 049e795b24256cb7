"""From a query's tree to Cypher. What the user typed is only ever a parameter."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from petrilens.cypher import fuzzy, gathering, spatial
from petrilens.cypher.gathering import truth_of
from petrilens.cypher.sources import Source, least_truths, required
from petrilens.cypher.tree import And, Has, Like, Looks, Not, Or, Placed, Query, Taken, Within

type Order = Literal["truth", "date", "id"]

PATH_START = "|"
"""Put before each path, so that one kind of test finds a folder anywhere or only at the root."""

_NEGLIGIBLE = 0.001
"""Under a `not`, appearance below this counts as none, which spares sending every photo's."""
_ORDERS = {
    "truth": "truth DESC, id",
    "date": "coalesce(photo.taken, '') DESC, truth DESC, id",
    "id": "id",
}


class Evidence(Protocol):
    """What the terms that the graph cannot judge alone come to."""

    def truths(self, term: Looks | Like, floor: float) -> Mapping[str, float]:
        """The truth of each photo that reaches the floor, by id."""

    def fragments(self, term: Within) -> Sequence[str]:
        """Texts of which `PATH_START` and a lower-case path in the folder contain one."""


@dataclass(frozen=True)
class Statement:
    """Its rows are `id`, `truth`, `paths` and `taken`."""

    text: str
    parameters: dict[str, Any]


def compile_query(
    query: Query,
    evidence: Evidence,
    *,
    floor: float,
    sources: Collection[Source] | None,
    join: bool = False,
    order: Order = "truth",
    limit: int | None = None,
) -> Statement:
    """The photos whose truth is at least `floor`, which must be above 0.

    Only photos that reach the floor on one of `sources` can match; None lets any match. `join`
    changes how their annotations are found, and never the answer.
    """
    compiler = _Compiler(query, evidence, floor)
    truth = compiler.truth(query, negated=False)
    lines = compiler.joined(sources) if join else compiler.looked_up(sources)
    lines += compiler.rest(needs_photo=order == "date")
    has_photo = compiler.has_photo
    lines += [
        f"WITH id, {'photo, ' if has_photo else ''}{truth} AS truth",
        "WHERE truth >= $floor",
    ]
    if limit is not None:
        compiler.parameters["limit"] = limit
        lines.append(f"WITH * ORDER BY {_ORDERS[order]} LIMIT $limit")
    if not has_photo:
        lines.append(gathering.PHOTO)
    lines += [
        "RETURN id, truth, photo.paths AS paths, photo.taken AS taken",
        f"ORDER BY {_ORDERS[order]}",
    ]
    return Statement("\n".join(lines), compiler.parameters)


class _Compiler:
    """Collects, while it writes the expression for a truth, what that expression reads."""

    def __init__(self, query: Query, evidence: Evidence, floor: float) -> None:
        self.parameters: dict[str, Any] = {"floor": floor}
        self.has_photo = False
        self._query = query
        self._evidence = evidence
        self._floor = floor
        self._annotations: dict[str, str] = {}
        self._appearances: dict[tuple[Looks | Like, bool], str] = {}
        self._extents: dict[str, None] = {}
        self._reads_photo = False

    def truth(self, query: Query, negated: bool) -> str:
        match query:
            case Has(concept):
                return f"coalesce({truth_of(self._annotation(concept))}, 0.0)"
            case Placed(subject, word, object_):
                pair = (self._annotation(subject), self._annotation(object_))
                self._extents |= dict.fromkeys(pair)
                both = [self.truth(Has(concept), negated) for concept in (subject, object_)]
                return fuzzy.conjunction([*both, spatial.fit(word, *pair)])
            case Looks() | Like():
                return f"coalesce({self._appearance(query, negated)}[id], 0.0)"
            case Taken(first, last):
                # "~" sorts after every character of a date, so all of the last period is in.
                since, until = self._add("since", first), self._add("until", f"{last}~")
                return self._crisp(f"{since} <= photo.taken < {until}")
            case Within():
                folder = self._add("folder", list(self._evidence.fragments(query)))
                test = f"any(f IN {folder} WHERE '{PATH_START}' + toLower(path) CONTAINS f)"
                return self._crisp(f"any(path IN photo.paths WHERE {test})")
            case Not(operand):
                return fuzzy.complement(self.truth(operand, negated=True))
            case And(operands):
                return fuzzy.conjunction([self.truth(operand, negated) for operand in operands])
            case Or(operands):
                return fuzzy.greatest([self.truth(operand, negated) for operand in operands])

    def joined(self, sources: Collection[Source] | None) -> list[str]:
        floors = {
            self._annotations[concept]: "$floor" if least else "0"
            for concept, least in least_truths(self._query, self._floor).items()
        }
        return gathering.join(floors, self._extents, self._looks(sources or ()), sources is None)

    def looked_up(self, sources: Collection[Source] | None) -> list[str]:
        wanted = list(self._annotations.values())
        starts = sorted(self._annotations[s.concept] for s in sources or () if isinstance(s, Has))
        if sources is None:
            self.has_photo = True
            lines = [gathering.EVERY_PHOTO, "WITH photo, photo.id AS id"]
        elif len(starts) == len(sources) == 1:
            wanted.remove(starts[0])
            lines = gathering.holders(starts[0])
        else:
            lines = gathering.any_of(starts, self._looks(sources))
        return [*lines, *self._photo(), *gathering.lookup(wanted)] if wanted else lines

    def rest(self, needs_photo: bool) -> list[str]:
        """Photos and extents are dear, so the candidates that are too weak in any case go first."""
        lines = self._photo() if needs_photo or self._reads_photo else []
        if self._extents:
            lines.append(f"WITH *, {', '.join(map(spatial.extent, self._extents))}")
        needed = [truth_of(self._annotations[name]) for name in sorted(required(self._query))]
        if lines and needed:
            lines.insert(0, f"WITH * WHERE {' AND '.join(f'{one} >= $floor' for one in needed)}")
        return lines

    def _photo(self) -> list[str]:
        had, self.has_photo = self.has_photo, True
        return [] if had else [gathering.PHOTO]

    def _looks(self, sources: Collection[Source]) -> list[str]:
        return sorted(self._appearance(s, False) for s in sources if not isinstance(s, Has))

    def _annotation(self, concept: str) -> str:
        """A variable for the concept's annotation; the parameter of that name is the concept."""
        if concept not in self._annotations:
            self._annotations[concept] = self._add("c", concept).removeprefix("$")
        return self._annotations[concept]

    def _appearance(self, term: Looks | Like, negated: bool) -> str:
        """Outside a `not`, a truth below the floor cannot lift a photo over it, so is left out."""
        if (term, negated) not in self._appearances:
            truths = self._evidence.truths(term, _NEGLIGIBLE if negated else self._floor)
            self._appearances[term, negated] = self._add("looks", truths)
        return self._appearances[term, negated]

    def _crisp(self, test: str) -> str:
        self._reads_photo = True
        return f"CASE WHEN {test} THEN 1.0 ELSE 0.0 END"

    def _add(self, stem: str, value: object) -> str:
        name = f"{stem}{1 + sum(name.startswith(stem) for name in self.parameters)}"
        self.parameters[name] = value
        return f"${name}"
