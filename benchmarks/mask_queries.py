"""Queries with their right answers, derived from a dataset's masks."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, permutations
from pathlib import Path
from types import MappingProxyType

import numpy as np

from petrilens.loader.datasets.dataset import VOID, Dataset

STRUCTURED = MappingProxyType(
    {"and": "and", "without": "without", "above": "above", "left": "left of"}
)
"""Each kind of query over two classes, and the word between them."""

PRESENT = 0.02
"""A class is present from this share of the photo. `without` means none of it at all."""

ABOVE, LEFT = 0.10, 0.15
"""How far apart two centroids must lie."""

MIN_ANSWERS = 5


@dataclass(frozen=True)
class Query:
    """A query and its right answers. `relevant` holds file names."""

    kind: str
    text: str
    relevant: frozenset[str]
    left_out: frozenset[str] = frozenset()

    @property
    def words(self) -> list[str]:
        return [self.text] if self.kind == "one" else self.text.split(f" {STRUCTURED[self.kind]} ")


def read_queries(file: Path) -> list[Query]:
    rows = map(json.loads, file.read_text(encoding="utf-8").splitlines())
    return [Query(row["kind"], row["query"], frozenset(row["relevant"])) for row in rows]


def derive_queries(dataset: Dataset, least: int = MIN_ANSWERS) -> Iterator[Query]:
    """Every query that `least` photos answer, and at most half. `without` must rule some out."""
    masked = [(sample.path.name, sample.mask()) for sample in dataset.samples if sample.mask]
    names, classes = np.array([name for name, _ in masked]), dataset.classes
    area, x, y = np.stack([_layout(mask, len(classes)) for _, mask in masked], axis=-1)
    present = area >= PRESENT

    def query(kind: str, answers: np.ndarray, *words: int) -> Iterator[Query]:
        if least <= answers.sum() <= len(names) / 2:
            text = f" {STRUCTURED.get(kind)} ".join(classes[word] for word in words)
            yield Query(kind, text, frozenset(names[answers].tolist()))

    for a in range(len(classes)):
        yield from query("one", present[a], a)
    for a, b in combinations(range(len(classes)), 2):
        yield from query("and", present[a] & present[b], a, b)
    for a, b in permutations(range(len(classes)), 2):
        both = present[a] & present[b]
        if both.sum() >= max(least, present[a].sum() / 5):
            yield from query("without", present[a] & (area[b] == 0), a, b)
        yield from query("above", both & (y[b] - y[a] >= ABOVE), a, b)
        yield from query("left", both & (x[b] - x[a] >= LEFT), a, b)


def _layout(mask: np.ndarray, classes: int) -> np.ndarray:
    """Each class's area, x and y as fractions of the photo, as (3, classes)."""
    rows, columns = np.nonzero(mask != VOID)
    values = mask[rows, columns]
    counts = np.bincount(values, minlength=classes)
    across = np.bincount(values, columns / mask.shape[1], classes)
    down = np.bincount(values, rows / mask.shape[0], classes)
    return np.stack([counts / mask.size, across / counts.clip(1), down / counts.clip(1)])
