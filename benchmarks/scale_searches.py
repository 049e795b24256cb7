"""How fast a library answers: through `Library`, as a whole process, and under PROFILE."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle, permutations
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

import numpy as np
from figures import Figure

from petrilens import Library
from petrilens.kb.server.connection import Graph

LIMIT = 100
CONCEPTS = 100
COMMONEST = 8
"""Pairs of these are the worst case: each is on about a quarter of the photos or more."""
PAIRS = 56
SPATIAL_WORDS = ("on", "above", "below", "next to", "left of")
PHRASES = (
    "golden light at dusk", "two animals fighting", "an empty winding path", "a foggy morning",
    "something rusty", "a striped pattern", "a sleepy face", "reflections", "a crowded old town",
    "muddy ground",
)  # fmt: skip
SENTENCES = (
    "a woman holding an umbrella in the rain", "two dogs playing on the grass",
    "A man riding on a brown horse.", "an old street with no people", "a red bus near a building",
    "a cat sleeping on a bed last summer", "trees and mountains under a stormy sky",
    "people eating at a long table", "a small kitchen with a white sink", "Hund im Schnee",
    "a zebra grazing without people in 2015", "three people standing next to a car at dusk",
)  # fmt: skip
PROCESSES = 7
_WARMING = ('"a quiet corner"', '"the first snow of the year"', "two cows lying in a barn")


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def searches(library: Library, examples: Sequence[Path]) -> Iterator[Figure]:
    """Yield the 95th percentile of the time of each kind of query.

    The server is warmed with other concepts, and then every query is timed once.
    """
    common, things = commonest(library)
    others, common = common[CONCEPTS : 3 * CONCEPTS], common[:CONCEPTS]
    for query in [*others, *_pairs(others, ("and", "without", *SPATIAL_WORDS)), *_WARMING]:
        library.search(query, limit=LIMIT)
    kinds = {"one concept": (common, 50)}
    for count in (CONCEPTS, COMMONEST):
        for kind, names in (("and", common), ("without", common), ("spatial", things)):
            words = SPATIAL_WORDS if kind == "spatial" else [kind]
            kinds[f"{kind}, of the {count} commonest"] = (_pairs(names[:count], words), 300)
    kinds["free text"] = ([f'"{phrase}"' for phrase in PHRASES], 500)
    kinds["a sentence"] = (list(SENTENCES), 500)
    kinds["like:"] = ([f'like:"{path}"' for path in examples], 500)
    for kind, (queries, target) in kinds.items():
        times = [1000 * seconds(partial(library.search, query, limit=LIMIT)) for query in queries]
        middle, p95 = np.percentile(times, [50, 95]).tolist()
        yield Figure(f"{kind}, median, ms", middle)
        yield Figure(f"{kind}, p95, ms", p95, most=target)


def _pairs(names: Sequence[str], words: Sequence[str]) -> list[str]:
    pairs = list(permutations(names, 2))
    chosen = Random(0).sample(pairs, min(PAIRS, len(pairs)))
    return [f"{a} {word} {b}" for (a, b), word in zip(chosen, cycle(words))]


def commonest(library: Library) -> tuple[list[str], list[str]]:
    """Quoted names, the commonest first: of all concepts, and of those that have a place."""
    concepts = sorted(library.concepts(), key=lambda concept: -concept.photos)
    things = [concept for concept in concepts if concept.kind not in ("scene", "derived")]
    return [f'"{one.name}"' for one in concepts], [f'"{one.name}"' for one in things]


def processes(library: Library) -> Iterator[Figure]:
    """Yield the time of `search` and `--help` as whole processes."""
    search = ("--library", str(library.folder), "search", "water", "--limit", str(LIMIT))
    yield Figure("`petrilens search` as a process, median, s", _median(*search), most=0.6)
    sentence = _median(*search[:3], SENTENCES[0], *search[4:])
    yield Figure("`petrilens search` of a sentence as a process, median, s", sentence, most=1.5)
    yield Figure("`petrilens --help`, median, s", _median("--help"), most=0.2)
    library.close()
    library.server.stop()
    yield Figure("`petrilens search` with the server stopped, s", _process(*search), most=10)


def _median(*arguments: str) -> float:
    return median(_process(*arguments) for _ in range(PROCESSES))


def _process(*arguments: str) -> float:
    command = [sys.executable, "-m", "petrilens", *arguments]
    return seconds(lambda: subprocess.run(command, check=True, capture_output=True))


def plans(library: Library, graph: Graph) -> Iterator[Figure]:
    """PROFILE of the statement that answered each form of query, with a limit and without."""
    (a, b, *_), (c, d, *_) = commonest(library)
    queries = [a, f"{a} and {b}", f"{a} or {b}", f"{a} without {b}", f"{c} on {d}"]
    scans = rows = 0
    for query in queries:
        for limit in (LIMIT, None):
            found = library.search(query, limit=limit, min_truth=0.5 if limit else 0.95)
            operators = list(_operators(graph.plan(found.cypher, **found.parameters)))
            scans += sum("Scan" in operator["operatorType"] for operator in operators)
            rows = max([rows, *(operator["rows"] for operator in operators if limit)])
    yield Figure("PROFILE of searches by concept: operators that scan", scans, most=0)
    yield Figure(f"PROFILE, first {LIMIT}: most rows through one operator", rows)


def _operators(plan: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield plan
    for child in plan.get("children", ()):
        yield from _operators(child)
