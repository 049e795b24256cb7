"""Structured queries on SIFT Flow and MSRC-21, beside embedding search with the same model.

Usage: python benchmarks/search.py
"""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
from figures import Figure, main, scratch_library
from mask_queries import STRUCTURED, Query, derive_queries, read_queries
from ranking import Rankings, average_precision, returned_precision

from petrilens.loader.datasets.layouts import read_dataset
from petrilens.vision.sight import Floats

type Targets = dict[str, float]


def run(data: Path) -> Iterator[Figure]:
    queries = read_queries(data / "siftflow/test-queries.jsonl")
    untrained, trained = {"structured": 0.70, "one": 0.74}, {"structured": 0.80}
    yield from _dataset("SIFT Flow", data / "siftflow", queries, untrained, trained)
    queries = list(derive_queries(read_dataset(data / "msrc21/test")))
    yield from _dataset("MSRC-21", data / "msrc21", queries, {}, {})


def _dataset(
    name: str, folder: Path, queries: Sequence[Query], untrained: Targets, trained: Targets
) -> Iterator[Figure]:
    photos = folder / "test/images"
    with scratch_library() as library:
        library.annotate(photos)
        rankings = Rankings(library, sorted(photos.iterdir()))

        def maps(
            method: str,
            rank: Callable[[Query], Floats],
            targets: Targets,
            measure: Callable[[Floats, np.ndarray], float] = average_precision,
        ) -> Iterator[Figure]:
            precisions = [(q.kind, measure(rank(q), rankings.among(q.relevant))) for q in queries]
            means = {
                kind: fmean(precision for its, precision in precisions if its == kind)
                for kind in ("one", *STRUCTURED)
            }
            means["structured"] = fmean(means[kind] for kind in STRUCTURED)
            for kind, mean in means.items():
                yield Figure(f"{name}, {method}: mAP, {kind}", mean, targets.get(kind))

        def search(query: Query) -> Floats:
            return rankings.search(query.text)

        yield Figure(f"{name}: queries", len(queries))
        yield from maps("embedding search", lambda query: rankings.embedding(query.text), {})
        yield from maps("embedding search by word", lambda query: _by_word(rankings, query), {})
        yield from maps("built-in knowledge", search, untrained)
        yield from maps("built-in, returned photos only", search, {}, returned_precision)
        library.load(folder / "train")
        yield from maps("after load", search, trained)
        yield from maps("after load, returned photos only", search, {}, returned_precision)


def _by_word(rankings: Rankings, query: Query) -> Floats:
    """The least of the words' scores, with 1 − x for `without`. It knows no positions."""
    first, *others = map(rankings.word, query.words)
    return np.min([first, *(1 - o if query.kind == "without" else o for o in others)], axis=0)


if __name__ == "__main__":
    main(run, __doc__)
