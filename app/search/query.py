"""Run a query: read as few photos as will give the exact answer."""

import sys
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, partial
from itertools import count, islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from petrilens.cypher import statement
from petrilens.cypher.compiler import Order, Statement, compile_query, compile_seek
from petrilens.cypher.planning import IndexedTerm, cheapest_start, least_truths
from petrilens.cypher.tree import Condition, Has, Listed, Query, Scored, Term, mapped, terms
from petrilens.errors import UsageError
from petrilens.kb.server.connection import Graph
from petrilens.kb.store.photos import count_photos
from petrilens.progress import Progress, silent
from petrilens.search.filters.together import joined
from petrilens.search.matches import Match as Match
from petrilens.search.matches import Results as Results
from petrilens.search.matches import matches_of
from petrilens.search.parsing import QueryParser
from petrilens.vision.io.formats import VIDEO_SUFFIXES

if TYPE_CHECKING:
    from petrilens.search.similarity import VectorScorer

_MIN_FLOOR = sys.float_info.min
"""The floor for a cut-off of 0. A truth of 0 is an absence or a rejection, and never a match."""
_GROWTH = 5
"""How many times more candidates each pass reads than the one before."""
_DEEPEST = 0.1
"""A pass over more than this share of the photos costs nearly as much as the last."""
_MAX_LIMIT = 10**12
_FIRST_COUNT = 5000

_ROWS_PER_LOOKUP = 60
"""Looking up one candidate's annotations takes as long as joining this many index entries."""
_MAX_JOINED_CONCEPTS, _MAX_JOINED_ROWS = 6, 500_000
"""A join holds its photos in Neo4j's memory, with a column for each concept."""

_MAX_LISTED = 5000
"""A filter with more matches is tested photo by photo, where a first page fills quickly."""


class _Pass(NamedTuple):
    """The arguments of `compile_query` for one attempt at a search."""

    floor: float
    start_terms: frozenset[IndexedTerm] | None
    order: Order
    join: bool = False
    among: int | None = None


def search(
    graph: Graph,
    folder: Path,
    query: str,
    *,
    min_truth: float = 0.5,
    limit: int | None = None,
    sort: str = "truth",
    progress: Progress = silent,
    parser: QueryParser | None = None,
) -> Results:
    """The photos that match, best or newest first. `folder` is the library's.

    Ties are broken by id, so a larger `limit` only adds matches at the end.
    """
    if limit is not None and limit < 0:
        raise UsageError(f"The limit is {limit}. Give a number of photos, or none for all.")
    if sort not in ("truth", "date"):
        raise UsageError(f"Cannot sort by {sort!r}. Sort by truth or by date.")
    floor = _floor(min_truth)
    reading = (parser or QueryParser()).parse(graph, query)
    running = _Search(graph, folder, reading.query, progress)
    limit = None if limit is None else min(limit, _MAX_LIMIT)
    matches, ran = running.find(floor, limit, "date" if sort == "date" else "truth")
    if videos := [one.id for one in matches if one.path.suffix.lower() in VIDEO_SUFFIXES]:
        from petrilens.search.moments import with_moments

        matches = with_moments(graph, reading.query, matches, videos, progress)
    notes, parts = (*reading.notes, *running.notes()), tuple(text for text, _ in reading.parts)
    return Results(tuple(matches), notes, ran.text, ran.parameters, reading.text, parts)


def matching_ids(graph: Graph, folder: Path, query: Query, floor: float) -> list[str]:
    """The ids of all the photos that reach a floor, with each filter of the query applied."""
    return _Search(graph, folder, query, silent).ids(floor)


def newest(graph: Graph, limit: int | None) -> list[Match]:
    """Every photo as a match: the newest first, then those with no date, by path."""
    most = _MAX_LIMIT if limit is None else _with_spare(min(max(limit, 0), _MAX_LIMIT))
    while True:
        rows = graph.read(statement("search/newest"), limit=most)
        if len(rows) < most:
            rows += graph.read(statement("search/undated"), limit=most - len(rows))
        matches = list(islice(matches_of(graph, rows, bool), most // 2))
        if limit is None or len(matches) >= limit or len(rows) < most:
            return matches[:limit]
        most *= 2


def related(
    graph: Graph, photo_ids: Iterable[str], *, min_truth: float = 0.5, limit: int = 20
) -> list[tuple[str, int]]:
    """The concepts that most of these photos have, each with the number of them that do."""
    ids = list(set(photo_ids))
    rows = graph.read(statement("search/related"), ids=ids, floor=_floor(min_truth), limit=limit)
    return [(row["concept"], row["photos"]) for row in rows]


def _floor(min_truth: float) -> float:
    if not 0 <= min_truth <= 1:
        raise UsageError(f"The least truth is {min_truth}. Give a number from 0 to 1.")
    return max(float(min_truth), _MIN_FLOOR)


class _Search:
    """One search: it chooses the passes, and runs them."""

    def __init__(self, graph: Graph, folder: Path, query: Query, progress: Progress) -> None:
        self._graph = graph
        self._folder = folder
        self._progress = progress
        self._conditions = [term for term in terms(query) if isinstance(term, Condition)]
        self._query = joined(mapped(query, self._listed), self._listed)

    def _listed(self, term: Term) -> Term:
        """A condition that an index shows to hold for few photos, as the list of those."""
        if isinstance(term, Condition) and (seek := compile_seek(term, _MAX_LISTED)):
            ids = self._graph.read(seek.text, **seek.parameters)[0]["ids"]
            return Listed(frozenset(ids)) if len(ids) < _MAX_LISTED else term
        return term

    def ids(self, floor: float) -> list[str]:
        """The ids of the photos that reach the floor, in no order."""
        ran = compile_query(self._query, self._truths, **self._last_pass(floor, "id")._asdict())
        return [row["id"] for row in self._graph.read(ran.text, **ran.parameters)]

    def find(self, floor: float, limit: int | None, order: Order) -> tuple[list[Match], Statement]:
        """The matches, and the statement that found them.

        The best photos above a high floor are the best of all, if there are enough of them.
        """
        for attempt in self._shortcuts(floor, limit) if limit and order == "truth" else ():
            matches, ran = self._run(attempt, limit)
            if len(matches) == limit:
                return matches, ran
        return self._run(self._last_pass(floor, order), limit)

    def _shortcuts(self, floor: float, limit: int) -> Iterator[_Pass]:
        """Yield passes with falling floors, each of which lets a few times more candidates in."""
        rank = _with_spare(limit) * (1 if isinstance(self._query, IndexedTerm) else _GROWTH)
        if cheapest_start(self._query, lambda _: 0) is None:
            # The index has the order of the ids, so the scan ends early.
            yield _Pass(1.0, None, "id", among=rank * 2 if least_truths(self._query, 0) else None)
            return
        photos = cache(lambda: self._graph.read(statement("search/size"))[0]["photos"])
        for deep in count():
            start = cheapest_start(self._query, partial(self._truth_at_rank, floor, rank))
            if start is None or start.cost <= floor or (deep > 1 and rank > _DEEPEST * photos()):
                return
            yield _Pass(start.cost, start.terms, "truth", self._joins(start.cost, rank))
            rank *= _GROWTH

    def _last_pass(self, floor: float, order: Order) -> _Pass:
        """The pass that finds every match. No term is counted much further than the rarest."""
        if isinstance(self._query, IndexedTerm):
            return _Pass(floor, frozenset({self._query}), order)
        most = _FIRST_COUNT
        while start := cheapest_start(self._query, partial(self._count, floor, most)):
            if start.cost < most:
                return _Pass(floor, start.terms, order, self._joins(floor, start.cost))
            most *= _GROWTH**2
        photos = count_photos(self._graph)
        return _Pass(floor, None, order, photos < _MAX_JOINED_ROWS and self._joins(floor, photos))

    def _joins(self, floor: float, candidates: float) -> bool:
        """Whether joining the concepts' index entries costs less than looking up the candidates."""
        floors = least_truths(self._query, floor)
        if not 0 < len(floors) <= _MAX_JOINED_CONCEPTS or isinstance(self._query, IndexedTerm):
            return False
        rows = int(min(_ROWS_PER_LOOKUP * candidates, _MAX_JOINED_ROWS))
        for concept, least in floors.items():
            if rows > 0:
                rows -= int(self._count(least, rows, Has(concept)))
        return rows > 0

    def _truths(self, term: Scored, floor: float) -> dict[str, float]:
        if isinstance(term, Listed):
            return dict.fromkeys(term.ids, 1.0)
        return self._scorer.truths(term, floor)

    def notes(self) -> Iterator[str]:
        scored = (term for term in terms(self._query) if isinstance(term, Scored))
        by_appearance = any(not isinstance(term, Listed) for term in scored)
        if by_appearance and not len(self._scorer.photos):
            yield "No photo can be matched by appearance until `annotate` runs without --classic."

    @cached_property
    def _scorer(self) -> VectorScorer:
        from petrilens.search.similarity import VectorScorer

        return VectorScorer(self._graph, self._folder, self._progress)

    def _truth_at_rank(self, floor: float, rank: int, term: IndexedTerm) -> float:
        if isinstance(term, Listed):
            return float(rank < len(term.ids))
        if not isinstance(term, Has):
            return self._scorer.truth_at_rank(term, rank)
        text = statement("search/truth_at_rank")
        rows = self._graph.read(text, concept=term.concept, floor=floor, rank=rank)
        return float(rows[0]["truth"]) if rows else 0.0

    def _count(self, floor: float, most: int, term: IndexedTerm) -> float:
        """The number of photos that reach the floor, or `most` if they are more."""
        if isinstance(term, Listed):
            return len(term.ids)
        if not isinstance(term, Has):
            return self._scorer.count(term, floor)
        text = statement("search/count")
        rows = self._graph.read(text, concept=term.concept, floor=floor, most=most)
        return float(rows[0]["photos"])

    def _run(self, attempt: _Pass, limit: int | None) -> tuple[list[Match], Statement]:
        """The matches of one pass. It reads more rows while merged files leave too few."""
        most = None if limit is None else _with_spare(limit)
        while True:
            ran = compile_query(self._query, self._truths, **attempt._asdict(), limit=most)
            rows = self._graph.read(ran.text, **ran.parameters)
            matches = list(islice(matches_of(self._graph, rows, self._is_preferred), limit))
            if most is None or len(matches) == limit or len(rows) < most:
                return matches, ran
            most *= 2

    def _is_preferred(self, path: str) -> bool:
        return any(condition.prefers(path) for condition in self._conditions)


def _with_spare(limit: int) -> int:
    """Enough rows for `limit` matches where every picture is a RAW and a JPEG."""
    return 2 * limit
