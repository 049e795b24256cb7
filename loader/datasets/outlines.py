"""Outlined objects, as labelling tools give them, and the masks that they make."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pycocotools import mask as coco_mask

from petrilens.loader.datasets.classes import real_classes
from petrilens.loader.datasets.dataset import VOID, Dataset, Mask, Sample
from petrilens.loader.datasets.rasters import check_size, quarter_turn, upright

type Cover = NDArray[np.bool_]
type Window = tuple[int, int, Cover]
"""The left and top of a shape, and the pixels (rows, columns) that it covers from there."""


@dataclass(frozen=True, eq=False)
class Polygon:
    """An outline, with its `points` (corners, 2) as x and y in pixels."""

    points: NDArray[np.float32]

    @classmethod
    def of(cls, numbers: object, width: int, height: int) -> Polygon:
        """The polygon of x, y, x, y... or of pairs. It raises ValueError with the reason."""
        try:
            points = np.asarray(numbers, np.float64).reshape(-1, 2)
        except TypeError, ValueError, OverflowError:
            raise ValueError("its outline is not a list of x, y pairs") from None
        if not np.isfinite(points).all():
            raise ValueError("its outline has a coordinate that is no number")
        if not (np.abs(points / (width, height) - 0.5) <= 2.5).all():
            raise ValueError(f"its outline lies far outside the {width}×{height} photo")
        return cls(points.astype(np.float32))

    @classmethod
    def box(cls, left: float, top: float, right: float, bottom: float) -> Polygon:
        corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
        return cls(np.array(corners, np.float32))

    @classmethod
    def ellipse(cls, x: float, y: float, across: float, down: float) -> Polygon:
        """The ellipse with this centre and these two radii."""
        turn = np.linspace(0, 2 * np.pi, 90, endpoint=False)
        return cls(np.column_stack([x + across * np.cos(turn), y + down * np.sin(turn)]))

    def turned(self, degrees: float, x: float, y: float) -> Polygon:
        """The polygon turned clockwise about a point."""
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        return Polygon((self.points - (x, y)) @ np.array([[cos, sin], [-sin, cos]]) + (x, y))

    def window(self, width: int, height: int) -> Window:
        """The pixels that it covers within a photo of this size."""
        if len(self.points) >= 3:
            left, top = np.floor(self.points.min(0)).clip(0).astype(int).tolist()
            right, bottom = np.ceil(self.points.max(0)).astype(int).tolist()
            across, down = min(right, width) - left, min(bottom, height) - top
            if across > 0 and down > 0:
                outline = (self.points - (left, top)).ravel().tolist()
                (packed,) = coco_mask.frPyObjects([outline], down, across)
                lengths = np.array(unpack_runs(packed["counts"].decode()), np.int32)
                return Runs(lengths, down, left, top).window(width, height)
        return 0, 0, np.zeros((0, 0), bool)


@dataclass(frozen=True, eq=False)
class Runs:
    """Lengths of gaps and of cover in turn, column by column, in a box `height` pixels high."""

    lengths: NDArray[np.int32]
    height: int
    left: int = 0
    top: int = 0

    @classmethod
    def of(cls, cover: Cover, left: int, top: int) -> Runs:
        """The run lengths of `cover` (rows, columns), which lies at `left` and `top`."""
        flat = cover.ravel("F")
        edges = np.flatnonzero(np.diff(flat, prepend=False))
        lengths = np.diff(edges, prepend=0, append=flat.size).astype(np.int32)
        return cls(lengths, len(cover), left, top)

    def window(self, width: int, height: int) -> Window:
        """The pixels that it covers within a photo of this size."""
        covered = np.arange(len(self.lengths)) % 2 == 1
        cover = np.repeat(covered, self.lengths).reshape(-1, self.height).T
        left, top = max(self.left, 0), max(self.top, 0)
        cover = cover[top - self.top :, left - self.left :]
        return left, top, cover[: max(height - top, 0), : max(width - left, 0)]


type Shape = Polygon | Runs


@dataclass(frozen=True)
class Labelled:
    """One object. A `box` stands in for `shapes` in a dataset where others are outlined.

    With neither, as for a point, it gives its word alone.
    """

    word: str
    shapes: tuple[Shape, ...] = ()
    box: Polygon | None = None

    @property
    def drawn(self) -> tuple[Shape, ...]:
        return self.shapes or ((self.box,) if self.box else ())


@dataclass(frozen=True)
class Outlined:
    """A photo's objects, back to front, in a frame of `width` × `height` given by `source`."""

    photo: Path
    source: Path
    width: int
    height: int
    objects: Sequence[Labelled]


@dataclass(frozen=True)
class Drawing:
    """Draws a mask on demand."""

    width: int
    height: int
    orientation: int
    shapes: tuple[tuple[int, Shape], ...]

    def __call__(self) -> Mask:
        mask = np.full((self.height, self.width), VOID, np.int16)
        for index, shape in self.shapes:
            left, top, cover = shape.window(self.width, self.height)
            mask[top : top + cover.shape[0], left : left + cover.shape[1]][cover] = index
        return upright(mask, self.orientation)


def unpack_runs(text: str) -> list[int]:
    """The run lengths in COCO's packed text. pycocotools would pass it to C unchecked.

    Each character holds five bits and a flag for more. From the fourth on, a length is stored as
    its difference from the one two before it.
    """
    lengths: list[int] = []
    value = shift = 0
    for character in text:
        if not 0 <= (code := ord(character) - 48) < 64 or shift > 35:
            raise ValueError("its packed run lengths are damaged")
        value |= (code & 31) << shift
        shift += 5
        if code < 32:
            value -= (code >> 4) << shift
            lengths.append(value + (lengths[-2] if len(lengths) > 2 else 0))
            value = shift = 0
    return lengths


def largest_first(objects: Iterable[Labelled]) -> list[Labelled]:
    """The objects from back to front, for formats that give no order.

    With the largest at the back, a tie is drawn over the person who wears it.
    """
    return sorted(objects, key=lambda item: -math.fsum(map(_area, item.drawn)))


def _area(shape: Shape) -> float:
    if isinstance(shape, Runs):
        return float(shape.lengths[1::2].sum())
    x, y = shape.points.T
    return abs(float(x[:-1] @ y[1:] - y[:-1] @ x[1:] + (x[-1:] @ y[:1] - y[-1:] @ x[:1]))) / 2


def dataset_of(photos: Sequence[Outlined], folder: Path, layout: str) -> Dataset:
    """The dataset in `folder` whose classes are the words on these photos."""
    classes = real_classes(sorted({item.word for p in photos for item in p.objects}), folder)
    return Dataset(folder.name, layout, classes, samples_of(photos, classes), partial=True)


def samples_of(photos: Sequence[Outlined], classes: Sequence[str]) -> tuple[Sample, ...]:
    """A sample for each photo, in the order of their paths.

    A photo with no object gets an empty mask. Where nothing is outlined, none gets a mask.
    """
    index = {name: i for i, name in enumerate(classes)}
    outlines = any(item.shapes for photo in photos for item in photo.objects)
    samples = (_sample(photo, index, outlines) for photo in photos)
    return tuple(sorted(samples, key=lambda sample: sample.path))


def _sample(photo: Outlined, index: Mapping[str, int], outlines: bool) -> Sample:
    words = frozenset(item.word for item in photo.objects if item.word in index)
    shapes = tuple(
        (index.get(item.word, VOID), shape) for item in photo.objects for shape in item.drawn
    )
    if not outlines or (words and not shapes):
        return Sample(photo.photo, words)
    check_size(photo.width, photo.height, photo.source)
    orientation = quarter_turn(photo.width, photo.height, photo.photo, photo.source)
    return Sample(photo.photo, words, Drawing(photo.width, photo.height, orientation, shapes))
