"""`evaluate` on the test splits of Corel-5k, MSRC-21 and SIFT Flow, untrained and trained.

Usage: python benchmarks/accuracy.py
"""

from collections.abc import Iterator
from pathlib import Path

from figures import Figure, main

from petrilens.evaluate.evaluation import evaluate
from petrilens.loader.datasets.dataset import Dataset
from petrilens.loader.datasets.layouts import read_dataset
from petrilens.loader.scores import Evaluation

MAX_CALIBRATION_ERROR = 0.07


def run(data: Path) -> Iterator[Figure]:
    yield from _masks("MSRC-21", data / "msrc21", pixels=0.91, classes=0.92)
    yield from _masks("SIFT Flow", data / "siftflow", pixels=0.85, classes=0.60)
    yield from _corel(data / "corel5k")


def _corel(folder: Path) -> Iterator[Figure]:
    """Yield the top-5 figures on Corel-5k, untrained and trained."""
    train, test = read_dataset(folder / "train"), read_dataset(folder / "test")
    words = _words_used(train) & _words_used(test)
    yield Figure("Corel-5k: words in both splits", len(words))
    for name, training, target in (("untrained", None, 0.43), ("trained", train, 0.55)):
        scores = evaluate(test, train=training, top=5, words=words)
        yield Figure(f"Corel-5k, {name}, top 5: precision", scores.precision)
        yield Figure(f"Corel-5k, {name}, top 5: recall", scores.recall)
        yield Figure(f"Corel-5k, {name}, top 5: F1", scores.f1, least=target)
        yield Figure(f"Corel-5k, {name}, top 5: words with any recall", scores.n_plus)
        truest = evaluate(test, train=training, top=5, words=words, salient=False)
        yield Figure(f"Corel-5k, {name}, the 5 truest instead: F1", truest.f1)


def _words_used(dataset: Dataset) -> set[str]:
    return {word for photo in dataset.photos for word in photo.words}


def _masks(name: str, folder: Path, pixels: float, classes: float) -> Iterator[Figure]:
    """Yield the figures on a dataset with masks. `pixels` and `classes` are the targets."""
    train, test = read_dataset(folder / "train"), read_dataset(folder / "test")
    yield from _mask_figures(f"{name}, untrained", evaluate(test))
    trained = evaluate(test, train=train)
    yield from _mask_figures(f"{name}, trained", trained, pixels, classes, MAX_CALIBRATION_ERROR)
    yield from _mask_figures(
        f"{name}, trained, no context", evaluate(test, train=train, context=False)
    )


def _mask_figures(
    title: str,
    scores: Evaluation,
    pixels: float | None = None,
    classes: float | None = None,
    error: float | None = None,
) -> Iterator[Figure]:
    yield Figure(f"{title}: pixel accuracy", scores.pixel_accuracy or 0.0, least=pixels)
    yield Figure(f"{title}: class accuracy", scores.class_accuracy or 0.0, least=classes)
    yield Figure(f"{title}: mean IoU", scores.mean_iou or 0.0)
    yield Figure(f"{title}: calibration error", scores.calibration_error or 0.0, most=error)


if __name__ == "__main__":
    main(run, __doc__)
