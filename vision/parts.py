"""Boxes, and cutting a panorama or a tall screenshot into parts that a model can see."""

import numpy as np

from petrilens.vision.sight import SIDE, Floats, Pixels

LONG = 2.4
"""An image is long from this ratio of its sides. A phone's screen, at about 2.2, is not."""

MAX_PARTS = 12

_CORNERS = np.column_stack(np.divmod(np.arange(SIDE * SIDE), SIDE)[::-1])
PATCH_BOXES = np.hstack([_CORNERS, _CORNERS + 1]).astype(np.float32) / SIDE
"""(patches, 4): each patch's box."""


def part_boxes(width: int, height: int, ratio: float, overlap: float = 0) -> Floats:
    """(parts, 4): x0, y0, x1, y1 in 0..1 of parts whose sides have about this `ratio`.

    Neighbours share the fraction `overlap`. An image that is not long is its only part.
    """
    length = max(width, height) / min(width, height)
    count = round((length / ratio - overlap) / (1 - overlap))
    return strips(
        int(np.clip(count, 2, MAX_PARTS)) if length >= LONG else 1, width > height, overlap
    )


def strips(count: int, across: bool, overlap: float = 0) -> Floats:
    """(count, 4): equal boxes that fill 0..1, side by side if `across`, and else stacked."""
    size = 1 / (count - (count - 1) * overlap)
    starts = np.linspace(0, 1 - size, count)
    boxes = np.column_stack([starts, np.zeros(count), starts + size, np.ones(count)])
    return np.asarray(boxes if across else boxes[:, [1, 0, 3, 2]], np.float32)


def crop(pixels: Pixels, box: Floats) -> Pixels:
    """The pixels within a box, and at least one."""
    size = np.array(pixels.shape[1::-1])
    x0, y0 = np.minimum(np.rint(box[:2] * size), size - 1).astype(int)
    x1, y1 = np.rint(box[2:] * size).astype(int)
    return pixels[y0 : max(y1, y0 + 1), x0 : max(x1, x0 + 1)]


def within(boxes: Floats, part: Floats) -> Floats:
    """(boxes, 4): boxes that are given in 0..1 of a part, in 0..1 of the whole image."""
    return np.asarray(np.tile(part[:2], 2) + boxes * np.tile(part[2:] - part[:2], 2))


def areas(boxes: Floats) -> Floats:
    """(boxes,): the fraction of the image that each covers."""
    return np.asarray((boxes[:, 2:] - boxes[:, :2]).prod(axis=1))


def overlaps(first: Floats, second: Floats) -> Floats:
    """(first, second): the area that each two boxes share."""
    low = np.maximum(first[:, None, :2], second[:, :2])
    high = np.minimum(first[:, None, 2:], second[:, 2:])
    return np.asarray(np.maximum(high - low, 0).prod(axis=2))


def intersections_over_unions(first: Floats, second: Floats) -> Floats:
    """(first, second): how nearly each two boxes are the same, from 0 to 1."""
    shared = overlaps(first, second)
    return np.asarray(shared / (areas(first)[:, None] + areas(second) - shared).clip(1e-12))
