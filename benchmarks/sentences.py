"""Captions typed as queries, and counts of people, on the everyday photos.

The constants in inference/net/support.py were chosen on these captions, so none is held out.

Usage: python benchmarks/sentences.py
"""

import json
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import numpy as np
from box_queries import read_boxes
from figures import Figure, main, scratch_library
from ranking import f1

from petrilens import Library, PetrilensError

PERSON = 1
COUNTS = {
    "no people": (0, 0),
    "one person": (1, 1),
    "two people": (2, 2),
    "at least 3 people": (3, np.inf),
}


def run(data: Path) -> Iterator[Figure]:
    with scratch_library() as library:
        library.annotate(data / "everyday/images")
        yield from captions(library, data / "everyday")
        yield from counts(library, data / "everyday")


def captions(library: Library, folder: Path) -> Iterator[Figure]:
    lines = (folder / "captions.jsonl").read_text(encoding="utf-8").splitlines()
    pairs = [(row["file"], text) for row in map(json.loads, lines) for text in row["captions"]]
    yield Figure("Captions", len(pairs))
    quoted = np.mean([_outcome(library, name, _in_quotes(text)) for name, text in pairs], axis=0)
    typed = np.mean([_outcome(library, name, text) for name, text in pairs], axis=0)
    found, first, results, errors = typed.tolist()
    for measure, value in zip(("found", "first is right", "results"), quoted, strict=False):
        yield Figure(f"Captions in quotes: {measure}", value)
    yield Figure("Captions as typed: found", found, least=0.9)
    yield Figure("Captions as typed: first is right", first, least=quoted[1])
    yield Figure("Captions as typed: results", results, most=quoted[2])
    yield Figure("Captions as typed: errors", errors, most=0)


def _in_quotes(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _outcome(library: Library, name: str, query: str) -> tuple[bool, bool, int, bool]:
    """Whether the photo is found, whether it is first, the number of results, and any error."""
    try:
        names = [match.path.name for match in library.search(query)]
    except PetrilensError:
        return False, False, 0, True
    return name in names, names[:1] == [name], len(names), False


def counts(library: Library, folder: Path) -> Iterator[Figure]:
    """F1 against all of a photo's boxes of people, however small."""
    boxes, scores = read_boxes(folder), []
    people = np.array([(one.classes == PERSON).sum() for one in boxes.objects])
    for query, (least, most) in COUNTS.items():
        names = {match.path.name for match in library.search(query)}
        found = np.array([photo.name in names for photo in boxes.photos])
        scores.append(f1(found, (least <= people) & (people <= most)))
        yield Figure(f"{query!r}: F1", scores[-1])
    yield Figure("Counts of people: mean F1", fmean(scores), least=0.8)


if __name__ == "__main__":
    main(run, __doc__)
