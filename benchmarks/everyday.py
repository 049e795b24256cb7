"""Searching everyday photos, with and without the detector, beside embedding search.

Each third of the photos is annotated with a calibration that was fitted without it.

Usage: python benchmarks/everyday.py
"""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import numpy as np
from box_queries import PRESENT, Boxes, derive_queries, read_boxes
from calibrate import FOLDS, Fitting
from figures import Figure, main, scratch_library
from mask_queries import STRUCTURED, Query
from ranking import Rankings, average_precision, calibration_gap, f1

from petrilens import Library
from petrilens.inference.recognisers import ensemble
from petrilens.results import MIN_TRUTH
from petrilens.vision.detr.checkpoint import CLASSES
from petrilens.vision.sight import Floats

type Targets = dict[str, float]

QUICK = {"mAP, one": 0.86, "F1, one": 0.76, "mAP, structured": 0.64}
DEFAULT = {"mAP, one": 0.92, "F1, one": 0.85, "mAP, structured": 0.84, "F1, structured": 0.70}
MOST_CALIBRATION_ERROR, MOST_WITH_A_PERSON = 0.05, 0.02


def run(data: Path) -> Iterator[Figure]:
    boxes, fitting = read_boxes(data / "everyday"), Fitting(data)
    queries = list(derive_queries(boxes))
    folds = [boxes.photos[fold::FOLDS] for fold in range(FOLDS)]
    calibrations = [fitting.fit(without=photos) for photos in folds]
    yield Figure("Everyday: queries", len(queries))
    with scratch_library() as library:
        rankings = Rankings(library, boxes.photos)
        yield from _scores("embedding search", rankings, rankings.embedding, queries, {}, ["mAP"])
        for name, quick, targets in (("--quick", True, QUICK), ("default", False, DEFAULT)):
            for photos, calibration in zip(folds, calibrations, strict=True):
                with (
                    patch.object(ensemble, "shipped_calibration", return_value=calibration),
                    Library(library.folder, managed=True) as fold,
                ):
                    fold.annotate(photos, quick=quick)
            yield from _scores(name, rankings, rankings.search, queries, targets, ["mAP", "F1"])
            yield from _honesty(name, rankings, boxes, None if quick else MOST_WITH_A_PERSON)


def _scores(
    name: str,
    rankings: Rankings,
    rank: Callable[[str], Floats],
    queries: Sequence[Query],
    targets: Targets,
    measures: Sequence[str],
) -> Iterator[Figure]:
    scored: dict[tuple[str, str], list[float]] = {}
    for query in queries:
        counted = ~rankings.among(query.left_out)
        found, right = rank(query.text)[counted], rankings.among(query.relevant)[counted]
        scored.setdefault(("mAP", query.kind), []).append(average_precision(found, right))
        scored.setdefault(("F1", query.kind), []).append(f1(found >= MIN_TRUTH, right))
    for measure in measures:
        means = {kind: fmean(scored[measure, kind]) for kind in ("one", *STRUCTURED)}
        means["structured"] = fmean(means[kind] for kind in STRUCTURED)
        for kind, mean in means.items():
            title = f"{measure}, {kind}"
            yield Figure(f"Everyday, {name}: {title}", mean, targets.get(title))


def _honesty(name: str, rankings: Rankings, boxes: Boxes, most: float | None) -> Iterator[Figure]:
    """The calibration error, and how many results of `not person` show a clear person."""
    words, largest = list(CLASSES.values()), boxes.layout()[0]
    truths = np.column_stack([rankings.search(word) for word in words])
    clear = (largest >= PRESENT) | (largest == 0)
    for title, counted in (("", clear), (", small things too", np.ones_like(clear))):
        error = calibration_gap(truths[counted], largest[counted] > 0)
        measure = f"Everyday, {name}: calibration error{title}"
        yield Figure(measure, error, most=MOST_CALIBRATION_ERROR)
    results = largest[rankings.search("not person", MIN_TRUTH) > 0, words.index("person")]
    yield Figure(f'Everyday, {name}, "not person": results', len(results))
    share = np.mean(results >= PRESENT)
    yield Figure(f'Everyday, {name}, "not person": share with a clear person', share, most=most)


if __name__ == "__main__":
    main(run, __doc__)
