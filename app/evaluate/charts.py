"""The charts of an evaluation's report."""

import math
import textwrap
from collections.abc import Sequence
from types import MappingProxyType

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter
from PIL import Image
from scipy.special import betaincinv

from petrilens.loader.scores import NOTHING, Confusion, Evaluation, WordScore

MAX_CHART_WORDS = 360
MAX_MATRIX_WORDS = 50

STYLE = MappingProxyType(
    {
        "text.parse_math": False,  # A word may hold a dollar sign.
        "font.size": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "figure.constrained_layout.use": True,
        "savefig.dpi": 120,
    }
)

_BLUE, _ORANGE, _GRID = "#2a6fb0", "#e8912d", "#dddddd"
_WORDS_PER_COLUMN = 60


def _short(text: str, most: int = 24) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _title(figure: Figure, evaluation: Evaluation, subject: str) -> None:
    names = _short(evaluation.dataset, 30), _short(evaluation.training, 30)
    setup = f"{names[0]}, {evaluation.setting} setting, training: {names[1]}"
    figure.suptitle(f"{subject}\n{setup}", fontsize=10.5)


def word_chart(evaluation: Evaluation, untrained: Evaluation | None = None) -> Figure:
    """Precision and recall of each word, best first, in as many columns as it takes."""
    shown = sorted(evaluation.per_word, key=lambda score: -score.labelled)[:MAX_CHART_WORDS]
    shown.sort(key=lambda score: (-score.f1, -score.labelled, score.word))
    columns = math.ceil(len(shown) / _WORDS_PER_COLUMN)
    rows = math.ceil(len(shown) / columns)
    figure = Figure((max(7.5, 3.3 * columns), 1.8 + 0.22 * rows))
    for column, axes in enumerate(figure.subplots(1, columns, squeeze=False)[0]):
        _bars(axes, shown[column * rows : (column + 1) * rows], rows)
    labels = [
        f"precision (mean {evaluation.precision:.2f})",
        f"recall (mean {evaluation.recall:.2f})",
    ]
    keys = [Patch(color=_BLUE), Patch(color=_ORANGE)]
    figure.legend(keys, labels, loc="outside lower center", ncols=2)
    words = f"the {len(shown)} commonest words" if len(shown) < evaluation.words else "each word"
    subject = f"Precision and recall of {words} (with its number of photos), {evaluation.rule}"
    before = f", untrained {untrained.f1:.2f}" if untrained else ""
    _title(figure, evaluation, f"{subject}: F1 {evaluation.f1:.2f}{before}")
    return figure


def _bars(axes: Axes, scores: Sequence[WordScore], rows: int) -> None:
    at = np.arange(len(scores))
    axes.barh(at - 0.19, [score.precision for score in scores], 0.38, color=_BLUE)
    axes.barh(at + 0.19, [score.recall for score in scores], 0.38, color=_ORANGE)
    axes.set_yticks(at, [f"{_short(score.word)} ({score.labelled})" for score in scores])
    axes.set_xticks([0, 0.25, 0.5, 0.75, 1], ["0", "", "0.5", "", "1"])
    axes.set(xlim=(0, 1), ylim=(rows - 0.4, -0.6), axisbelow=True)
    axes.tick_params(axis="y", length=0)
    axes.tick_params(axis="x", labeltop=rows > 25)
    axes.grid(axis="x", color=_GRID)


def confusion_chart(evaluation: Evaluation) -> Figure:
    """The confusion matrix: a row for each labelled word, in shares of the row."""
    unit, confusion = evaluation.finest_confusion
    words = _most_confused(confusion)
    shares, columns = _shares(confusion, words)
    side = max(4.5, 0.27 * len(columns))
    figure = Figure((side + 2.6, side + 1.8))
    axes = figure.subplots()
    image = axes.imshow(shares, cmap="Blues", norm=PowerNorm(0.6, 0, 1))
    axes.set_xticks(range(len(columns)), map(_short, columns), rotation=90)
    axes.set_yticks(range(len(words)), map(_short, words))
    axes.set(xlabel="given", ylabel="labelled")
    axes.tick_params(length=0)
    for y, x in np.argwhere(shares >= 0.05).tolist():
        colour = "white" if shares[y, x] > 0.45 else "black"
        axes.text(x, y, f"{100 * shares[y, x]:.0f}", ha="center", va="center", size=7, c=colour)
    figure.colorbar(image, shrink=0.5, format=PercentFormatter(1))
    total = len({labelled for labelled, _ in confusion})
    cut = f", for the {len(words)} of {total} words most often missed" if total > len(words) else ""
    _title(figure, evaluation, f"Confusion, in % of each word's {unit}{cut}")
    return figure


def _most_confused(confusion: Confusion) -> list[str]:
    missed: dict[str, float] = {}
    for (labelled, given), count in confusion.items():
        missed[labelled] = missed.get(labelled, 0) + count * (labelled != given)
    return sorted(sorted(missed, key=lambda word: (-missed[word], word))[:MAX_MATRIX_WORDS])


def _shares(confusion: Confusion, words: list[str]) -> tuple[np.ndarray, list[str]]:
    """The confusion in shares of each row (words, columns), and the columns' names.

    The columns after the words hold the other words, and no word.
    """
    index = {word: i for i, word in enumerate(words)}
    counts = np.zeros((len(words), len(words) + 2))
    for (labelled, given), count in confusion.items():
        if labelled in index:
            counts[index[labelled], index.get(given, -1 if given == NOTHING else -2)] += count
    kept = np.flatnonzero((np.arange(len(words) + 2) < len(words)) | counts.any(axis=0))
    columns = [*words, "(other words)", "(no word)"]
    return counts[:, kept] / counts.sum(axis=1, keepdims=True), [columns[i] for i in kept]


def calibration_chart(evaluation: Evaluation) -> Figure:
    """The reliability diagram: the share of annotations that is right against their truth."""
    figure = Figure((6.5, 7))
    above, below = figure.subplots(2, 1, sharex=True, height_ratios=(4, 1))
    bins = evaluation.calibration
    above.plot([0, 1], [0, 1], "--", color="grey", label="a truth that means what it says")
    truths, shares = [item.truth for item in bins], [item.right for item in bins]
    above.plot(truths, shares, "o", color=_BLUE, clip_on=False, label="measured, with 95% interval")
    for item in bins:
        right = item.right * item.count
        low, high = betaincinv(right + 0.5, item.count - right + 0.5, [0.025, 0.975])
        above.vlines(item.truth, min(low, item.right), max(high, item.right), color=_BLUE)
    above.set(xlim=(0, 1), ylim=(0, 1), ylabel="share of annotations that the labels confirm")
    above.grid(color=_GRID)
    figure.legend(loc="outside lower center", ncols=2)
    middles = [(item.low + item.high) / 2 for item in bins]
    below.bar_label(below.bar(middles, [item.count for item in bins], 0.09, color=_BLUE))
    below.set(xlabel="truth", ylabel="annotations", yticks=[])
    below.margins(y=0.2)
    error = evaluation.calibration_error
    result = "no annotation is strong enough" if error is None else f"expected error {error:.3f}"
    _title(figure, evaluation, f"Calibration: {result}")
    return figure


def mistake_sheet(evaluation: Evaluation, tiles: Sequence[tuple[Image.Image, list[str]]]) -> Figure:
    """Overlays side by side, each over its lines of text."""
    columns = min(2, len(tiles))
    rows = math.ceil(len(tiles) / columns)
    figure = Figure((8 * columns, 0.6 + 4.6 * rows))
    for number, (overlay, lines) in enumerate(tiles, 1):
        axes = figure.add_subplot(rows, columns, number, xticks=[], yticks=[], frame_on=False)
        axes.imshow(overlay)
        wrapped = (textwrap.fill(line, 64, max_lines=2, placeholder=" …") for line in lines)
        axes.set_xlabel("\n".join(wrapped), loc="left")
    _title(figure, evaluation, "The worst mistakes")
    return figure
