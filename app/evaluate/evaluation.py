"""Scores what `annotate` produces on a labelled dataset. It works in memory, with no library."""

import heapq
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from petrilens.errors import DatasetError, UsageError
from petrilens.evaluate.scorer import PhotoScore, Scoring
from petrilens.evaluate.splits import TRAINING, PhotoScores, Validation
from petrilens.kb.knowledge import training_origin
from petrilens.loader.datasets.dataset import Dataset, LabelledPhoto
from petrilens.loader.datasets.text import some
from petrilens.loader.ontology.builtin import builtin_knowledge
from petrilens.loader.scores import CalibrationTally, Evaluation, WordTally
from petrilens.loader.training.classic import ClassicOptions
from petrilens.loader.training.vocabulary import Vocabulary
from petrilens.parallel.runner import Runner
from petrilens.progress import Progress, silent
from petrilens.results import MIN_TRUTH
from petrilens.sources.objects import Objects
from petrilens.train.features import FeatureExtractor, PhotoMapper, check_setting
from petrilens.train.trainer import trainable_photos

DEFAULT_TOP = 5
WORST_MISTAKES = 12


def evaluate(
    dataset: Dataset,
    *,
    train: Dataset | None = None,
    folds: int | None = None,
    classic: bool = False,
    quick: bool = False,
    top: int | None = None,
    min_truth: float | None = None,
    report: Path | None = None,
    words: Collection[str] | None = None,
    context: bool = True,
    salient: bool = True,
    options: ClassicOptions | None = None,
    runner: Runner | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """The scores on `dataset` of the built-in knowledge plus only the training given here.

    `words` limits the words that are given and scored. `context`, `salient` and `options` are for
    ablations.
    """
    _check_request(dataset, train, folds, classic, top, min_truth)
    if top is None and min_truth is None:
        top, min_truth = _default_rule(dataset)
    notes = list(dict.fromkeys((*dataset.notes, *(train.notes if train else ()))))
    known = (*dataset.classes, *(train.classes if train else ()))
    vocabulary = Vocabulary.of(known, builtin_knowledge(), training_origin(TRAINING))
    scoring = _scoring(dataset, train, words, vocabulary, top, min_truth, notes)
    scoring = replace(scoring, salient=salient and top is not None and not classic, quick=quick)
    if report:
        from petrilens.evaluate.report import prepare_report  # matplotlib is slow to import.

        prepare_report(report)
    options = options or ClassicOptions()
    validation = Validation(
        vocabulary,
        scoring,
        classic,
        options if context else replace(options, context=False),
        FeatureExtractor.of(classic, progress),
        PhotoMapper(runner or Runner(), progress, notes.append),
    )
    if not (classic or quick):
        Objects().prepare(progress)
    tally = _Tally.of(
        validation.cross_validate(dataset, folds) if folds else validation.hold_out(dataset, train)
    )
    if not tally.words.labelled:
        raise DatasetError(f"no labelled photo of {dataset.name} can be read; replace them")
    evaluation = Evaluation(
        dataset.name,
        "classic" if classic else "default",
        f"{folds} folds" if folds else train.name if train else "none",
        f"top {top}" if top else f"truth from {min_truth:g}",
        notes=tuple(dict.fromkeys(notes)),
        **tally.scores(vocabulary),
    )
    if report:
        from petrilens.evaluate.report import write_report

        untrained = None
        if (train or folds) and not classic:
            plain = _Tally.of(validation.hold_out(dataset, None))
            untrained = replace(evaluation, training="none", **plain.scores(vocabulary))
        progress("Drawing the report", 0, None)
        mistakes = [item[2:] for item in sorted(tally.worst, reverse=True)]
        write_report(report, evaluation, untrained, mistakes, dataset.classes)
    return evaluation


def _check_request(
    dataset: Dataset,
    train: Dataset | None,
    folds: int | None,
    classic: bool,
    top: int | None,
    min_truth: float | None,
) -> None:
    """Refuse options that are out of range or exclude each other, before any long work."""
    if train and folds is not None:
        raise UsageError("--train and --folds exclude each other; give one")
    if top is not None and min_truth is not None:
        raise UsageError("--top and --min-truth exclude each other; give one")
    if folds is not None and folds < 2:
        raise UsageError("--folds must be at least 2")
    if top is not None and top < 1:
        raise UsageError("--top must be at least 1")
    if min_truth is not None and not 0 <= min_truth <= 1:
        raise UsageError("--min-truth must lie between 0 and 1")
    if classic and not (train or folds):
        raise UsageError("--classic knows nothing until it is trained; add --train or --folds")
    check_setting(dataset, classic)
    if train or folds:
        trainable_photos(train or dataset, classic)


def _default_rule(dataset: Dataset) -> tuple[int | None, float | None]:
    """The `top` and the `min_truth` to use where neither is given. One of them is None.

    Outlines name all that is there, so a cut-off is fair. Keywords name only a few things.
    """
    if dataset.has_masks or dataset.described or dataset.partial:
        return None, MIN_TRUTH
    return DEFAULT_TOP if any(len(sample.words) > 1 for sample in dataset.samples) else 1, None


def _scoring(
    dataset: Dataset,
    train: Dataset | None,
    words: Collection[str] | None,
    vocabulary: Vocabulary,
    top: int | None,
    min_truth: float | None,
    notes: list[str],
) -> Scoring:
    """How to score `dataset`. What is left out is added to `notes`.

    With a training set, only words in both splits are scored, as is usual on Corel-5k.
    """
    concept_of = vocabulary.concept_of
    candidates = frozenset(dataset.classes if words is None else {*dataset.classes} & {*words})
    used = {word for photo in dataset.photos for word in photo.words}
    counts = Counter(word for photo in (train.photos if train else ()) for word in photo.words)
    if train:
        trained = set(vocabulary.concepts(counts))
        # A word that only the test spells this way counts. One that it sets apart does not.
        claimed = set(vocabulary.concepts(candidates & counts.keys()))
        shared = {w for w in candidates if w in counts or concept_of[w] in trained - claimed}
        if untrained := sorted(candidates & used - shared):
            notes.append(f"not in {train.name}, so left out of the word scores: {some(untrained)}")
        candidates &= shared
    if not candidates & used:
        other = train.name if train else "the words asked for"
        raise DatasetError(f"{dataset.name} shares no word with {other}; check that they match")
    preference = sorted(dataset.classes, key=lambda w: (-counts[w], concept_of[w] != w, w))
    return Scoring(dataset.classes, candidates, tuple(preference), concept_of, top, min_truth)


class _Tally:
    """Sums the photos' scores, and keeps only the worst photos."""

    def __init__(self) -> None:
        self.photos = 0
        self.words = WordTally()
        self.calibration = CalibrationTally()
        self.regions: Counter[tuple[str, str]] = Counter()
        self.pixels: Counter[tuple[str, str]] = Counter()
        self.worst: list[tuple[float, int, LabelledPhoto, PhotoScore]] = []

    @classmethod
    def of(cls, scores: PhotoScores) -> Self:
        tally = cls()
        for photo, score in scores:
            tally.add(photo, score)
        return tally

    def scores(self, vocabulary: Vocabulary) -> dict[str, Any]:
        """The fields of an `Evaluation` that come from the photos."""
        return {
            "photos": self.photos,
            "per_word": self.words.scores(vocabulary.concept_of),
            "calibration": self.calibration.bins(),
            "word_confusion": self.words.confusion,
            "region_confusion": self.regions,
            "pixel_confusion": self.pixels,
        }

    def add(self, photo: LabelledPhoto, score: PhotoScore) -> None:
        self.photos += 1
        self.words.add(score.labelled, score.given.keys())
        self.calibration.add(score.annotations)
        self.regions.update(score.regions)
        self.pixels.update(score.pixels)
        if score.severity > 0:
            heapq.heappush(self.worst, (score.severity, -self.photos, photo, score))
            if len(self.worst) > WORST_MISTAKES:
                heapq.heappop(self.worst)
