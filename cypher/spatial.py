"""What each spatial word means, as a Cypher expression and as a number.

An extent is `[x, y, x0, y0, x1, y1]`: a centroid and a box, in hundredths of the photo, with y
growing downward. Where a concept has several objects, the box of each follows. Each word is a soft
ramp that never reaches 0, so near misses are still ranked.
"""

from collections.abc import Sequence
from itertools import batched, product
from math import exp
from types import MappingProxyType
from typing import NamedTuple

from petrilens.cypher.fuzzy import least
from petrilens.cypher.tree import AddParameter

APART = 10
"""Centroids this far apart are `above` or `left of` each other with truth 0.5."""
APART_SOFTNESS = 4.5
"""Level centroids get 0.1, and those 25 apart 0.97."""
NEAR = 10
"""Boxes with this gap between them are `next to` each other with truth 0.5."""
NEAR_SOFTNESS = 2.5
SUNK = 19
"""A cow stands on the grass that is all around it, so `on` forgives this much of `above`."""
WHOLE_PHOTO = (50, 50, 0, 0, 100, 100)
"""The extent of a concept that has none, such as a scene."""

type Extent = Sequence[float]

_X, _Y, _LEFT, _TOP, _RIGHT, _BOTTOM = range(6)


class _Ramp(NamedTuple):
    """A logistic curve over one number of the object's extent less one of the subject's.

    It is 0.5 at `midpoint`, and falls if `softness` is negative.
    """

    of_object: int
    of_subject: int
    midpoint: float
    softness: float


_BESIDE = tuple(
    ramp
    for low, high in ((_LEFT, _RIGHT), (_TOP, _BOTTOM))
    for ramp in (_Ramp(low, high, NEAR, -NEAR_SOFTNESS), _Ramp(high, low, -NEAR, NEAR_SOFTNESS))
)
_RAMPS = MappingProxyType(
    {
        "above": (_Ramp(_Y, _Y, APART, APART_SOFTNESS),),
        "below": (_Ramp(_Y, _Y, -APART, -APART_SOFTNESS),),
        "left of": (_Ramp(_X, _X, APART, APART_SOFTNESS),),
        "right of": (_Ramp(_X, _X, -APART, -APART_SOFTNESS),),
        "next to": _BESIDE,
        "on": (
            _Ramp(_LEFT, _X, NEAR, -NEAR_SOFTNESS),
            _Ramp(_RIGHT, _X, -NEAR, NEAR_SOFTNESS),
            _Ramp(_TOP, _BOTTOM, NEAR, -NEAR_SOFTNESS),
            _Ramp(_Y, _Y, APART - SUNK, APART_SOFTNESS),
            _Ramp(_BOTTOM, _BOTTOM, APART - SUNK, APART_SOFTNESS),
        ),
    }
)
"""A word fits as well as the least of its ramps."""

WORDS = tuple(_RAMPS)
BETWEEN_OBJECTS = ("on", "next to")
"""The words that take the best pair of objects. The others compare the concepts' centroids."""


def fit_of(word: str, subject: Extent | None, object_: Extent | None) -> float:
    """How well two extents fit a spatial word."""
    if word == "on" and object_ is None:
        return 1.0
    a, b = subject or WHOLE_PHOTO, object_ or WHOLE_PHOTO
    pairs = [(a, b)]
    if word in BETWEEN_OBJECTS:
        pairs = [pair for pair in product(_each(a), _each(b)) if len(a) == 6 or pair[0] != pair[1]]
    return max(
        (
            min(1 / (1 + exp((mid - other[j] + one[i]) / soft)) for j, i, mid, soft in _RAMPS[word])
            for one, other in pairs
        ),
        default=0.0,
    )


def extent_of_box(box: Sequence[float]) -> Extent:
    """The extent of one object."""
    return [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2, *box]


def _each(extent: Extent) -> list[Extent]:
    return [extent_of_box(box) for box in batched(extent[6:], 4)] or [list(extent)]


def fit(word: str, subject: str, object_: str, parameter: AddParameter) -> str:
    """The expression for `fit_of`, over two annotations that are given as variables."""
    a, b = f"{subject}_extent", f"{object_}_extent"
    if word not in BETWEEN_OBJECTS:  # As parameters, the four directions share one plan.
        j, i, mid, soft = (parameter("ramp", number) for number in _RAMPS[word][0])
        return f"1 / (1 + exp(({mid} - {b}[{j}] + {a}[{i}]) / {soft}))"
    pairs = (
        f"[other IN {_objects(b)} WHERE size({a}) = 6 OR one <> other"
        f" | {_ramps(word, 'one', 'other')}]"
    )
    best = (
        f"reduce(best = 0.0, one IN {_objects(a)} |"
        f" reduce(most = best, fit IN {pairs} | CASE WHEN fit > most THEN fit ELSE most END))"
    )
    return f"CASE WHEN {object_}.extent IS NULL THEN 1.0 ELSE {best} END" if word == "on" else best


def _ramps(word: str, a: str, b: str) -> str:
    """The least ramp is that with the least log odds, so one exponential serves them all."""
    odds = [f"({b}[{j}] - {a}[{i}] - ({mid})) / {soft:.2f}" for j, i, mid, soft in _RAMPS[word]]
    return f"1 / (1 + exp(-{least(odds)}))"


def _objects(extent: str) -> str:
    centre = ", ".join(f"({extent}[i + {n}] + {extent}[i + {n + 2}]) / 2.0" for n in (0, 1))
    each = f"[i IN range(6, size({extent}) - 4, 4) | [{centre}] + {extent}[i..i + 4]]"
    return f"CASE WHEN size({extent}) = 6 THEN [{extent}] ELSE {each} END"


def extent(annotation: str) -> str:
    """The projection that `fit` needs for each of its annotations."""
    return f"coalesce({annotation}.extent, {list(WHOLE_PHOTO)}) AS {annotation}_extent"
