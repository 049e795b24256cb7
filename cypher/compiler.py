"""From a query's tree to Cypher. What the user typed is only ever a parameter."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from petrilens.cypher import fuzzy, spatial
from petrilens.cypher.sources import Source, required
from petrilens.cypher.tree import And, Has, Like, Looks, Not, Or, Placed, Query, Taken, Within

Order = Literal["truth", "date", "id"]

PATH_START = "|"
"""Put before each path, so that one kind of test finds a folder anywhere or only at the root."""

_NEGLIGIBLE = 0.001
"""Under a `not`, appearance below this counts as none, which spares sending every photo's."""
_FEW = 3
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
    order: Order = "truth",
    limit: int | None = None,
) -> Statement:
    """The photos whose truth is at least `floor`, which must be above 0.

    Only photos that reach the floor on one of `sources` are read; None reads them all.
    """
    compiler = _Compiler(evidence, floor)
    truth = compiler.truth(query, negated=False)
    lines = compiler.rows(sources, needs_photo=order == "date")
    lines += compiler.extents(required(query))
    has_photo = "photo" in compiler.bound
    lines += [
        f"WITH id, {'photo, ' if has_photo else ''}{truth} AS truth",
        "WHERE truth >= $floor",
    ]
    if limit is not None:
        compiler.parameters["limit"] = limit
        lines.append(f"WITH * ORDER BY {_ORDERS[order]} LIMIT $limit")
    if not has_photo:
        lines.append(_PHOTO)
    lines += [
        "RETURN id, truth, photo.paths AS paths, photo.taken AS taken",
        f"ORDER BY {_ORDERS[order]}",
    ]
    return Statement("\n".join(lines), compiler.parameters)


_PHOTO = "OPTIONAL MATCH (photo:Petrilens {id: id}) USING INDEX SEEK photo:Petrilens(id)"


class _Compiler:
    """Collects, while it writes the expression for a truth, what that expression reads."""

    def __init__(self, evidence: Evidence, floor: float) -> None:
        self.parameters: dict[str, Any] = {"floor": floor}
        self.bound: set[str] = set()
        self._evidence = evidence
        self._floor = floor
        self._annotations: dict[str, str] = {}
        self._appearances: dict[tuple[Looks | Like, bool], str] = {}
        self._extents: dict[str, None] = {}
        self._reads_photo = False

    def truth(self, query: Query, negated: bool) -> str:
        match query:
            case Has(concept):
                return f"coalesce({self._annotation(concept)}.truth, 0.0)"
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

    def rows(self, sources: Collection[Source] | None, needs_photo: bool) -> list[str]:
        """Clauses that give one row a candidate, with all that the truth reads."""
        lines = self._candidates(sources)
        if (needs_photo or self._reads_photo) and "photo" not in self.bound:
            self.bound.add("photo")
            lines.append(_PHOTO)
        lines += self._lookups(
            [name for name, a in self._annotations.items() if a not in self.bound]
        )
        return lines

    def extents(self, needed: Collection[str]) -> list[str]:
        """Fitting extents is dear, so the candidates that are too weak in any case go first."""
        if not self._extents:
            return []
        tests = [f"{self._annotations[name]}.truth >= $floor" for name in sorted(needed)]
        sieve = [f"WITH * WHERE {' AND '.join(tests)}"] if tests else []
        return [*sieve, f"WITH *, {', '.join(map(spatial.extent, self._extents))}"]

    def _candidates(self, sources: Collection[Source] | None) -> list[str]:
        if sources is None:
            self.bound.add("photo")
            return [
                "MATCH (photo:Petrilens) USING INDEX photo:Petrilens(id)",
                "WHERE photo.id IS NOT NULL",
                "WITH photo, photo.id AS id",
            ]
        concepts = sorted(source.concept for source in sources if isinstance(source, Has))
        looks = sorted(self._appearance(s, False) for s in sources if not isinstance(s, Has))
        if len(concepts) == 1 and not looks:
            annotation = self._annotations[concepts[0]]
            self.bound.add(annotation)
            holders = _holders(annotation, f"${annotation}")
            return [*holders, f"WITH {annotation}, {annotation}.photo AS id"]
        lines = ["CALL () {"]
        if concepts:
            lines += [f"UNWIND {self._add('sources', concepts)} AS name", *_holders("a", "name")]
            lines += ["RETURN DISTINCT a.photo AS id", *(["UNION"] if looks else [])]
        if looks:
            ids = " + ".join(f"keys({truths})" for truths in looks)
            lines.append(f"UNWIND {ids} AS id RETURN DISTINCT id")
        return ["\n  ".join(lines), "}"]

    def _lookups(self, concepts: Sequence[str]) -> list[str]:
        """A clause for each concept runs fastest, but Neo4j takes minutes to plan a hundred."""
        variables = [self._annotations[concept] for concept in concepts]
        if len(variables) <= _FEW:
            return [_lookup(variable, f"${variable}") for variable in variables]
        names = ", ".join(f"${variable}" for variable in variables)
        unpacked = ", ".join(f"found[{i}] AS {variable}" for i, variable in enumerate(variables))
        each = f"UNWIND [{names}] AS name {_lookup('a', 'name')} RETURN a"
        return [f"WITH *, COLLECT {{ {each} }} AS found", f"WITH *, {unpacked}"]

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


def _holders(variable: str, concept: str) -> list[str]:
    return [
        f"MATCH ({variable}:Petrilens {{concept: {concept}}})"
        f" USING INDEX SEEK {variable}:Petrilens(concept, truth)",
        f"WHERE {variable}.truth >= $floor",
    ]


def _lookup(variable: str, concept: str) -> str:
    return (
        f"OPTIONAL MATCH ({variable}:Petrilens {{photo: id, concept: {concept}}})"
        f" USING INDEX SEEK {variable}:Petrilens(photo, concept)"
    )
