"""Writes an evaluation into a folder: scores for programs, and charts and overlays for people."""

import csv
import json
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import matplotlib.style
import numpy as np
from PIL import Image

from petrilens.errors import PetrilensError
from petrilens.evaluate import charts
from petrilens.evaluate.scorer import PhotoScore
from petrilens.export.spreadsheets import as_text
from petrilens.files.identity import path_to_text
from petrilens.loader.datasets.dataset import VOID, LabelledPhoto, Sample
from petrilens.loader.scores import Evaluation, accuracy, class_scores
from petrilens.view.drawing import draw_overlay
from petrilens.vision.sight import GRID, NO_REGION

type Mistake = tuple[LabelledPhoto, PhotoScore]

_GAP = 16
_MARK = ".petrilens-report"
_FILES = (
    "scores.json", "words.csv", "confusion.csv", "words.png", "confusion.png", "calibration.png",
    "mistakes.jpg", "mistakes",
)  # fmt: skip


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    """Turn a failed write into an error that names the folder."""
    try:
        yield
    except OSError as error:
        problem = f"cannot write the report into {folder} ({error.strerror})"
        raise PetrilensError(f"{problem}; name another folder") from None


def prepare_report(folder: Path) -> None:
    """Make the folder, before the long work. Only an earlier report is ever written over."""
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        ours = (folder / _MARK).exists()
        clashes = [name for name in _FILES if not ours and (folder / name).exists()]
        if clashes:
            raise PetrilensError(f"{folder} already holds {clashes[0]}; name another folder")
        (folder / _MARK).touch()


def write_report(
    folder: Path,
    evaluation: Evaluation,
    untrained: Evaluation | None,
    mistakes: Sequence[Mistake],
    classes: Sequence[str],
) -> None:
    """Write the scores, beside any `untrained` ones, the charts and the worst mistakes."""
    with (
        _writing(folder),
        matplotlib.style.context(["default", dict(charts.STYLE)]),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        _write_scores(folder, evaluation, untrained, mistakes)
        charts.word_chart(evaluation, untrained).savefig(folder / "words.png")
        charts.confusion_chart(evaluation).savefig(folder / "confusion.png")
        charts.calibration_chart(evaluation).savefig(folder / "calibration.png")
        _write_overlays(folder, evaluation, mistakes, classes)


def _write_scores(
    folder: Path, evaluation: Evaluation, untrained: Evaluation | None, mistakes: Sequence[Mistake]
) -> None:
    per_word = _word_rows(evaluation, untrained)
    document = evaluation.summary() | {
        "untrained": untrained.summary() if untrained else None,
        "per_word": per_word,
        "calibration": [asdict(item) for item in evaluation.calibration],
        "mistakes": [
            {"photo": _name(photo), "labelled": sorted(score.labelled), "given": score.given}
            for photo, score in mistakes
        ],
        "notes": evaluation.notes,
    }
    (folder / "scores.json").write_text(json.dumps(document, indent=1) + "\n", encoding="utf-8")
    _write_table(folder / "words.csv", [per_word[0], *(row.values() for row in per_word)])
    unit, confusion = evaluation.finest_confusion
    rows = ((*pair, round(count, 4)) for pair, count in sorted(confusion.items()))
    _write_table(folder / "confusion.csv", [("labelled", "given", unit), *rows])


def _word_rows(evaluation: Evaluation, untrained: Evaluation | None) -> list[dict[str, object]]:
    before = {score.word: score.f1 for score in (untrained.per_word if untrained else ())}
    pixels = class_scores(evaluation.pixel_confusion)
    rows = []
    for score in evaluation.per_word:
        row = asdict(score) | {"precision": score.precision, "recall": score.recall, "f1": score.f1}
        if untrained:
            row["untrained_f1"] = before.get(score.word, 0.0)
        if pixels:
            row["pixel_accuracy"], row["iou"] = pixels.get(score.word, (None, None))
        rows.append(row)
    return rows


def _write_table(path: Path, rows: Iterable[Iterable[object]]) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(
            [as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
        )


def _name(photo: LabelledPhoto) -> str:
    return path_to_text(photo.path) if isinstance(photo, Sample) else photo.name


def _write_overlays(
    folder: Path, evaluation: Evaluation, mistakes: Sequence[Mistake], classes: Sequence[str]
) -> None:
    for stale in (*folder.glob("mistakes/[0-9][0-9].jpg"), *folder.glob("mistakes.jpg")):
        stale.unlink()
    tiles = []
    for number, (photo, score) in enumerate(mistakes, 1):
        if isinstance(photo, Sample):
            overlay = draw_overlay(photo.path, score.labels, score.captions).convert("RGB")
            overlay = _beside_the_labels(overlay, photo, classes)
            (folder / "mistakes").mkdir(exist_ok=True)
            overlay.save(folder / "mistakes" / f"{number:02}.jpg", quality=90)
            tiles.append((overlay, _caption_lines(number, photo, score)))
    if tiles:
        charts.mistake_sheet(evaluation, tiles).savefig(folder / "mistakes.jpg")


def _beside_the_labels(given: Image.Image, photo: Sample, classes: Sequence[str]) -> Image.Image:
    """An overlay, with one of the photo's own mask to its left if it has a mask."""
    if photo.mask is None:
        return given
    mask = np.asarray(
        Image.fromarray(photo.mask().astype(np.int32)).resize(
            (GRID, GRID), Image.Resampling.NEAREST
        )
    )
    present = np.unique(mask[mask != VOID])[:NO_REGION]
    labels = np.where(np.isin(mask, present), np.searchsorted(present, mask), NO_REGION)
    labelled = draw_overlay(photo.path, labels.astype(np.uint8), [classes[i] for i in present])
    both = Image.new("RGB", (2 * given.width + _GAP, given.height), "white")
    both.paste(labelled)
    both.paste(given, (given.width + _GAP, 0))
    return both


def _caption_lines(number: int, photo: Sample, score: PhotoScore) -> list[str]:
    right = accuracy(score.pixels)
    share = "" if right is None else f", labels left: {right:.0%} of pixels right"
    given = ", ".join(f"{word} {truth:.2f}" for word, truth in score.given.items())
    return [
        f"{number}. {path_to_text(Path(*photo.path.parts[-2:]))}{share}",
        f"labelled: {', '.join(sorted(score.labelled)) or 'nothing'}",
        f"given: {given or 'nothing'}",
    ]
