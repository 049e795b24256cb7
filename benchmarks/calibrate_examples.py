"""Remakes the fitted numbers of few-shot recognition, by teaching concepts whose answers are known.

Usage: python benchmarks/calibrate_examples.py
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from figures import Figure, main
from lessons import Lesson, Lessons, Teaching

from petrilens.inference.recognisers.calibration import Calibrator
from petrilens.inference.recognisers.examples.boxes import box_vectors
from petrilens.inference.recognisers.examples.fitted import FILE, FewShot, Whitening
from petrilens.loader.training.calibrators import Pairs, fit_calibrator
from petrilens.vision.sight import Floats, unit

RANK, UNITS = 96, 10
EPISODES = ((1, 0, 0), (2, 0, 0), (3, 0, 0), (3, 0, 0), (3, 1, 2), (2, 2, 5), (5, 2, 3))
"""How many photos are shown, then confirmed, and how many of the nearest wrong ones rejected."""

EASY_SHARE = 0.05
"""Of the wrong photos that are far from the examples, this share stands for all."""

RECALL_WEIGHT = 1.5
"""The best F1 lies below even odds, so a right photo weighs this much."""

SAME_QUANTILE = 95


def fit(lessons: Lessons, taught: Sequence[Lesson]) -> FewShot:
    """The numbers that some of the lessons give. The other species' photos are not used."""
    species = [one for one in taught if one.group == "animals"]
    animals = [one.rows[one.right] for one in species]
    rows = np.concatenate([lessons.everyday, *animals])
    boxes = np.vstack(lessons.parts(rows).vectors[:, ::3])
    subjects = [
        np.vstack([box_vectors(one.boxes[row][None], lessons.embeddings[row]) for row in group])
        for one, group in zip(species, animals, strict=True)
    ]
    known = lessons.known - lessons.known.mean(axis=0)
    vectors = lessons.vectors
    photos = _whitening(unit(vectors[rows]), known, [vectors[group] for group in animals])
    nothing = Calibrator(*[np.zeros(0, np.float32)] * 5)
    spaces = FewShot(photos, _whitening(boxes, known[:0], subjects), nothing, nothing)
    random = np.random.default_rng(0)
    parts = lessons.parts(np.arange(len(vectors)), spaces.boxes)
    by_photo, by_box = [], []
    for number, lesson in enumerate(taught):
        # A whole photo says little of a small thing in it, and is seldom chosen as its example.
        weight = 0.2 if lesson.group == "everyday" else 1
        by_photo += _episodes(lesson, Teaching(lessons, lesson, spaces, None), random, weight)
        for detected in (True, False)[: 1 + number % 2] if lesson.boxes else ():
            teaching = Teaching(lessons, lesson, spaces, parts, detected=detected)
            by_box += _episodes(replace(lesson, repeats=1), teaching, random, 1)
    return replace(
        spaces,
        by_photo=fit_calibrator(Pairs.joined(by_photo), UNITS),
        by_box=fit_calibrator(Pairs.joined(by_box), UNITS),
    )


def _whitening(vectors: Floats, more: Floats, kinds: Sequence[np.ndarray]) -> Whitening:
    """The whitening of some vectors, and of `more` differences. `kinds` group some by species."""
    centre = vectors.mean(axis=0)
    centred = np.vstack([vectors - centre, more])
    variances, directions = np.linalg.eigh(centred.T @ centred)
    shrinkage = 1 - np.sqrt(variances[-RANK - 1] / variances[-RANK:])
    space = Whitening(centre, directions[:, -RANK:].T, shrinkage, np.zeros((), np.float32))
    pairs = [(one @ one.T)[np.triu_indices(len(one), 1)] for one in map(space, kinds)]
    return replace(space, same=np.percentile(np.concatenate(pairs), SAME_QUANTILE))


def _episodes(
    lesson: Lesson, teaching: Teaching, random: np.random.Generator, weight: float
) -> Iterator[Pairs]:
    """Yield the labelled features of the other photos, for random examples and answers."""
    right, whitened = lesson.right, teaching.photos.whitened
    for shown, confirmed, rejected in EPISODES * lesson.repeats:
        good = random.permutation(np.flatnonzero(right))[: min(shown + confirmed, right.sum() - 1)]
        examples = list(map(teaching.shown, good[:shown]))
        first = teaching.concept(examples)
        nearness = (whitened @ whitened[good].T).mean(axis=1)
        if first.boxes and teaching.parts:
            nearness += first.boxes.nearest(teaching.parts)
        wrong = np.argsort(-np.where(right, -2, nearness))
        bad = random.permutation(wrong[: 2 * rejected])[:rejected]
        examples += [teaching.answered(index, first) for index in (*good[shown:], *bad)]
        features = teaching.concept(examples).features(teaching.photos, teaching.parts)
        easy = ~right & (nearness < np.quantile(nearness, 0.9))
        kept = ~easy | (random.random(len(right)) < EASY_SHARE)
        kept[[*good, *bad]] = False
        weights = np.where(right, RECALL_WEIGHT * min(2, 15 / right.sum()), 1)
        weights = weight * np.where(easy, 1 / EASY_SHARE, weights)
        numbers = np.flatnonzero(kept)
        targets, weights = right[kept].astype(np.float32), weights[kept].astype(np.float32)
        yield Pairs(features[kept], targets, weights, numbers, numbers)


def run(data: Path) -> Iterator[Figure]:
    lessons = Lessons(data)
    np.savez_compressed(str(FILE), **fit(lessons, lessons.all).arrays())
    yield Figure(f"Concepts that {FILE.name} was fitted on", len(lessons.all))


if __name__ == "__main__":
    main(run, __doc__)
