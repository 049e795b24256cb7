"""Several common filters as one, since what they share may be rare: Emma in Paris."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import override

from petrilens.cypher.compiler import Parameters
from petrilens.cypher.tree import AddParameter, Condition, Listed, Not, Query, all_of, conjuncts


@dataclass(frozen=True)
class Together(Condition):
    """All of `wanted` hold, and none of `denied`. Each has an index."""

    wanted: tuple[Condition, ...]
    denied: tuple[Condition, ...]

    @override
    def cypher(self, parameter: AddParameter) -> str:
        tests = [one.cypher(parameter) for one in self.wanted]
        tests += [f"NOT coalesce({one.cypher(parameter)}, false)" for one in self.denied]
        return f"({' AND '.join(tests)})"

    @override
    def seek(self, parameter: AddParameter) -> str:
        """Counting the lists that a photo is in is ten times quicker than testing it."""
        lists = (
            f"{one.seek(parameter)}\nRETURN DISTINCT photo, {vote} AS vote"
            for vote, conditions in ((1, self.wanted), (-1, self.denied))
            for one in conditions
        )
        return (
            f"CALL () {{\n{'\nUNION ALL\n'.join(lists)}\n}}\n"
            f"WITH photo, sum(vote) AS votes WHERE votes = {len(self.wanted)}"
        )


def joined(query: Query, listed: Callable[[Condition], Query]) -> Query:
    """The query with its indexed conditions as one, which is `listed` if that can be.

    It stays as it is where a short list of photos bounds the search already.
    """
    parts = conjuncts(query)
    wanted = [part for part in parts if _has_index(part)]
    denied = [part for part in parts if isinstance(part, Not) and _has_index(part.operand)]
    if not wanted or len(wanted + denied) < 2 or any(isinstance(part, Listed) for part in parts):
        return query
    both = Together(
        tuple(one for one in wanted if isinstance(one, Condition)),
        tuple(one.operand for one in denied if isinstance(one.operand, Condition)),
    )
    return all_of([listed(both), *(part for part in parts if part not in (*wanted, *denied))])


def _has_index(part: Query) -> bool:
    return isinstance(part, Condition) and part.seek(Parameters().add) is not None
