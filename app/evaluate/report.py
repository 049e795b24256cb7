"""Writes an evaluation into a folder: scores for programs, and charts and overlays for people."""

import csv
import json
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import matplotlib.style

from petrilens.errors import PetrilensError
from petrilens.evaluate import charts
from petrilens.evaluate.scorer import PhotoScore
from petrilens.export.spreadsheets import as_text
from petrilens.files.identity import path_to_text
from petrilens.loader.datasets.dataset import LabelledPhoto, Sample
from petrilens.loader.scores import Evaluation, accuracy, class_scores
from petrilens.view.drawing import draw_overlay

type Mistake = tuple[LabelledPhoto, PhotoScore]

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


def write_report(folder: Path, evaluation: Evaluation, mistakes: Sequence[Mistake]) -> None:
    """Write the scores, the charts and the overlays of the worst mistakes into the folder."""
    with (
        _writing(folder),
        matplotlib.style.context(["default", dict(charts.STYLE)]),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        _write_scores(folder, evaluation, mistakes)
        charts.word_chart(evaluation).savefig(folder / "words.png")
        charts.confusion_chart(evaluation).savefig(folder / "confusion.png")
        charts.calibration_chart(evaluation).savefig(folder / "calibration.png")
        _write_overlays(folder, evaluation, mistakes)


def _write_scores(folder: Path, evaluation: Evaluation, mistakes: Sequence[Mistake]) -> None:
    per_word = _word_rows(evaluation)
    document = evaluation.summary() | {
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


def _word_rows(evaluation: Evaluation) -> list[dict[str, object]]:
    pixels = class_scores(evaluation.pixel_confusion)
    rows = []
    for score in evaluation.per_word:
        row = asdict(score) | {"precision": score.precision, "recall": score.recall, "f1": score.f1}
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


def _write_overlays(folder: Path, evaluation: Evaluation, mistakes: Sequence[Mistake]) -> None:
    for stale in (*folder.glob("mistakes/[0-9][0-9].jpg"), *folder.glob("mistakes.jpg")):
        stale.unlink()
    tiles = []
    for number, (photo, score) in enumerate(mistakes, 1):
        if isinstance(photo, Sample):
            overlay = draw_overlay(photo.path, score.labels, score.captions).convert("RGB")
            (folder / "mistakes").mkdir(exist_ok=True)
            overlay.save(folder / "mistakes" / f"{number:02}.jpg", quality=90)
            tiles.append((overlay, _caption_lines(number, photo, score)))
    if tiles:
        charts.mistake_sheet(evaluation, tiles).savefig(folder / "mistakes.jpg")


def _caption_lines(number: int, photo: Sample, score: PhotoScore) -> list[str]:
    right = accuracy(score.pixels)
    share = "" if right is None else f": {right:.0%} of pixels right"
    given = ", ".join(f"{word} {truth:.2f}" for word, truth in score.given.items())
    return [
        f"{number}. {path_to_text(Path(*photo.path.parts[-2:]))}{share}",
        f"labelled: {', '.join(sorted(score.labelled)) or 'nothing'}",
        f"given: {given or 'nothing'}",
    ]
