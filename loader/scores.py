"""The measures of accuracy, summed photo by photo so that no prediction has to be kept."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from petrilens.loader.datasets.dataset import VOID, Mask
from petrilens.vision.regions.masks import cell_shares
from petrilens.vision.sight import GRID, RegionFeatures

type Confusion = Mapping[tuple[str, str], float]
"""How often the first word was right and the second was given."""

NOTHING = ""
"""In a confusion of words, the side on which a photo had no word left to pair."""

CALIBRATED_FROM = 0.2
BINS = 10


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def harmonic_mean(a: float, b: float) -> float:
    return _ratio(2 * a * b, a + b)


@dataclass(frozen=True)
class WordScore:
    """In how many photos a word is labelled, is given, and is both."""

    word: str
    concept: str
    labelled: int
    given: int
    right: int

    @property
    def precision(self) -> float:
        """0 for a word that is never given, as is usual on Corel-5k."""
        return _ratio(self.right, self.given)

    @property
    def recall(self) -> float:
        return _ratio(self.right, self.labelled)

    @property
    def f1(self) -> float:
        return harmonic_mean(self.precision, self.recall)


@dataclass(frozen=True)
class CalibrationBin:
    """The annotations with a truth from `low` to `high`: their mean truth and the share right."""

    low: float
    high: float
    count: int
    truth: float
    right: float


class WordTally:
    """Counts how often each word is labelled and given, and what it is confused with."""

    def __init__(self) -> None:
        self.labelled: Counter[str] = Counter()
        self.given: Counter[str] = Counter()
        self.confusion: dict[tuple[str, str], float] = {}

    def add(self, labelled: Set[str], given: Set[str]) -> None:
        """Count one photo's words.

        A missed word is shared equally among the words that were wrongly given instead.
        """
        self.labelled.update(labelled)
        self.given.update(given)
        wrong = sorted(given - labelled) or [NOTHING]
        for word in sorted(labelled):
            instead = [word] if word in given else wrong
            share = 1 / len(instead)
            for other in instead:
                self.confusion[word, other] = self.confusion.get((word, other), 0) + share

    def scores(self, concept_of: Mapping[str, str]) -> tuple[WordScore, ...]:
        """The score of each labelled word. One that no photo has gets none, having no recall."""
        return tuple(
            WordScore(w, concept_of[w], n, self.given[w], round(self.confusion.get((w, w), 0)))
            for w, n in sorted(self.labelled.items())
        )


class CalibrationTally:
    """Sums annotations by their truth. `sums` (BINS, 3) holds count, truth and number right."""

    def __init__(self) -> None:
        self.sums = np.zeros((BINS, 3))

    def add(self, annotations: Iterable[tuple[float, bool]]) -> None:
        for truth, right in annotations:
            if truth >= CALIBRATED_FROM:
                self.sums[min(int(truth * BINS), BINS - 1)] += (1, truth, right)

    def bins(self) -> tuple[CalibrationBin, ...]:
        return tuple(
            CalibrationBin(i / BINS, (i + 1) / BINS, int(count), truth / count, right / count)
            for i, (count, truth, right) in enumerate(self.sums.tolist())
            if count
        )


def calibration_error(bins: Sequence[CalibrationBin]) -> float | None:
    """The expected calibration error: how far a bin's truth is from its share right."""
    total = sum(item.count for item in bins)
    return sum(b.count * abs(b.truth - b.right) for b in bins) / total if total else None


def choose_words(
    truths: Mapping[str, float], *, top: int | None, min_truth: float | None
) -> dict[str, float]:
    """The words given to a photo, best first. Ties go to the earlier word."""
    ranked = sorted(truths.items(), key=lambda item: -item[1])
    return {word: truth for word, truth in ranked[:top] if truth > 0 and truth >= (min_truth or 0)}


def majority_labels(features: RegionFeatures, mask: Mask) -> NDArray[np.intp]:
    """The mask value that covers most of each region, as (regions,). That may be VOID."""
    present = np.flatnonzero(np.bincount(mask.ravel() + 1)[1:])
    compact = np.full(mask.max() + 2, VOID, np.int16)
    compact[present] = np.arange(len(present))
    shares = cell_shares(compact[mask], len(present), GRID)
    cells = features.labels.ravel() == np.arange(len(features.descriptors))[:, None]
    covered = cells @ np.column_stack([shares, 1 - shares.sum(axis=1)])
    return np.asarray(np.append(present, VOID)[covered.argmax(axis=1)])


def confusion_of(
    labelled: NDArray[np.integer], given: NDArray[np.integer], classes: Sequence[str]
) -> Counter[tuple[str, str]]:
    """Counts pairs of indices into `classes`. Where the label is VOID, nothing is counted."""
    known = labelled != VOID
    pairs = labelled[known].astype(np.int32) * len(classes) + given[known]
    codes, counts = np.unique(pairs, return_counts=True)
    names = ((classes[a], classes[b]) for a, b in zip(*np.divmod(codes, len(classes)), strict=True))
    return Counter(dict(zip(names, counts.tolist(), strict=True)))


def accuracy(confusion: Confusion) -> float | None:
    """The share of a confusion that lies on its diagonal, or None if it is empty."""
    right = sum(count for (labelled, given), count in confusion.items() if labelled == given)
    return right / sum(confusion.values()) if confusion else None


def class_scores(confusion: Confusion) -> dict[str, tuple[float, float]]:
    """The accuracy and the intersection over union of each class that is labelled somewhere."""
    rows: dict[str, float] = {}
    columns: dict[str, float] = {}
    for (labelled, given), count in confusion.items():
        rows[labelled] = rows.get(labelled, 0) + count
        columns[given] = columns.get(given, 0) + count
    right = {word: confusion.get((word, word), 0) for word in sorted(rows)}
    return {w: (n / rows[w], n / (rows[w] + columns.get(w, 0) - n)) for w, n in right.items()}


@dataclass(frozen=True)
class Evaluation:
    """The scores of one evaluation. Those of regions and pixels are None without masks.

    `precision` and `recall` are means over words, and `f1` is of those two means.
    """

    dataset: str
    setting: str
    training: str
    rule: str
    photos: int
    per_word: tuple[WordScore, ...]
    calibration: tuple[CalibrationBin, ...]
    word_confusion: Confusion = field(repr=False)
    region_confusion: Confusion = field(repr=False)
    pixel_confusion: Confusion = field(repr=False)
    notes: tuple[str, ...] = ()

    @property
    def words(self) -> int:
        return len(self.per_word)

    @property
    def precision(self) -> float:
        return _ratio(sum(score.precision for score in self.per_word), self.words)

    @property
    def recall(self) -> float:
        return _ratio(sum(score.recall for score in self.per_word), self.words)

    @property
    def f1(self) -> float:
        return harmonic_mean(self.precision, self.recall)

    @property
    def n_plus(self) -> int:
        return sum(score.right > 0 for score in self.per_word)

    @property
    def calibration_error(self) -> float | None:
        return calibration_error(self.calibration)

    @property
    def region_accuracy(self) -> float | None:
        return accuracy(self.region_confusion)

    @property
    def pixel_accuracy(self) -> float | None:
        return accuracy(self.pixel_confusion)

    @property
    def class_accuracy(self) -> float | None:
        scores = class_scores(self.pixel_confusion).values()
        return fmean(right for right, _ in scores) if scores else None

    @property
    def mean_iou(self) -> float | None:
        scores = class_scores(self.pixel_confusion).values()
        return fmean(iou for _, iou in scores) if scores else None

    @property
    def finest_confusion(self) -> tuple[str, Confusion]:
        """The confusion of the smallest thing that is labelled, and what that is."""
        if self.pixel_confusion:
            return "pixels", self.pixel_confusion
        if self.region_confusion:
            return "regions", self.region_confusion
        return "photos", self.word_confusion

    def summary(self) -> dict[str, str | float]:
        """What `evaluate --json` prints: every single figure that there is."""
        values = {key: getattr(self, key) for key in _SUMMARY}
        return {key: value for key, value in values.items() if value is not None}


_SUMMARY = (
    "dataset", "setting", "training", "rule", "photos", "precision", "recall", "f1", "n_plus",
    "words", "calibration_error", "region_accuracy", "pixel_accuracy", "class_accuracy", "mean_iou",
)  # fmt: skip
