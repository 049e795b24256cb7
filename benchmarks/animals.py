"""The default cut-off on the animals: species, generalizations and absent concepts.

Usage: python benchmarks/animals.py
"""

from collections.abc import Collection, Iterator
from pathlib import Path
from statistics import fmean

import numpy as np
from animal_labels import ABSENT, GROUPS, IN_OPEN_COUNTRY, KINDS, NEVER_SAFARI
from figures import Figure, main, scratch_library
from ranking import Rankings, average_precision, f1

from petrilens.results import MIN_TRUTH


def run(data: Path) -> Iterator[Figure]:
    folder = data / "animals"
    with scratch_library() as library:
        library.annotate(folder)
        rankings = Rankings(library, sorted(folder.glob("*/*")))
        species = sorted({photo.parent.name for photo in rankings.photos})
        yield from _cut_off_figures(rankings, "species", {name: _kinds(name) for name in species})
        yield from _cut_off_figures(rankings, "generalizations", GROUPS)
        wild_cats = f1(_found(rankings, "wild cat"), _is_of_species(rankings, GROUPS["wild cat"]))
        yield Figure('Animals, "wild cat": F1', wild_cats, least=0.9)
        yield from _safari(rankings)
        absent = sum(int(_found(rankings, name).sum()) for name in ABSENT)
        yield Figure(f"Animals, {len(ABSENT)} absent concepts: photos returned", absent, most=10)


def _kinds(name: str) -> Collection[str]:
    return KINDS.get(name, {name})


def _is_of_species(rankings: Rankings, species: Collection[str]) -> np.ndarray:
    """Which photos show one of the species, as (photos,)."""
    return np.array([photo.parent.name in species for photo in rankings.photos])


def _found(rankings: Rankings, query: str) -> np.ndarray:
    """Which photos the query returns at the default cut-off, as (photos,)."""
    return rankings.search(_as_concept(query), MIN_TRUTH) > 0


def _as_concept(name: str) -> str:
    """The query for a concept alone. A bare name would also find the folder that is its label."""
    return f'concept:"{name}"'


def _cut_off_figures(
    rankings: Rankings, title: str, queries: dict[str, Collection[str]]
) -> Iterator[Figure]:
    asked = [(query, _is_of_species(rankings, species)) for query, species in queries.items()]
    title = f"Animals, {len(asked)} {title}"
    yield Figure(f"{title}: mean F1", fmean(f1(_found(rankings, q), r) for q, r in asked), 0.9)
    baseline = fmean(average_precision(rankings.embedding(q), right) for q, right in asked)
    yield Figure(f"{title}: mAP of embedding search", baseline)
    ours = fmean(average_precision(rankings.search(_as_concept(q)), right) for q, right in asked)
    yield Figure(f"{title}: mAP", ours, least=round(baseline, 3))


def _safari(rankings: Rankings) -> Iterator[Figure]:
    found = _found(rankings, "safari")
    in_the_open = np.array([photo.stem in IN_OPEN_COUNTRY for photo in rankings.photos])
    yield Figure(
        'Animals, "safari": share of those in open country', found[in_the_open].mean(), 0.8
    )
    farmed = int(found[_is_of_species(rankings, NEVER_SAFARI)].sum())
    yield Figure('Animals, "safari": cows, horses and sheep', farmed, most=0)


if __name__ == "__main__":
    main(run, __doc__)
