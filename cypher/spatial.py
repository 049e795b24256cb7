"""Spatial words as Cypher expressions over two extents.

An extent is `[x, y, x0, y0, x1, y1]`: a centroid and a box, in hundredths of the photo, with y
growing downward. Where a concept has several objects, the box of each follows. Each word is a soft
ramp that never reaches 0, so near misses are still ranked.
"""

from collections.abc import Callable

from petrilens.cypher.fuzzy import least

APART = 10
"""Centroids this far apart are `above` or `left of` each other with truth 0.5."""
APART_SOFTNESS = 4.5
"""Level centroids get 0.1, and those 25 apart 0.97."""
NEAR = 10
"""Boxes with this gap between them are `next to` each other with truth 0.5."""
NEAR_SOFTNESS = 2.5
SUNK = 19
"""A cow stands on the grass that is all around it, so `on` forgives this much of `above`."""
WHOLE_PHOTO = "[50, 50, 0, 0, 100, 100]"
"""The extent of a concept that has none, such as a scene."""


def fit(word: str, subject: str, object_: str) -> str:
    """The expression for how well two annotations, given as variables, fit a spatial word."""
    a, b = f"{subject}_extent", f"{object_}_extent"
    if word == "next to":
        return _best_pair(a, b, _beside)
    if word == "on":
        return f"CASE WHEN {object_}.extent IS NULL THEN 1.0 ELSE {_best_pair(a, b, _resting)} END"
    ends = {"above": (b, a, 1), "below": (a, b, 1), "left of": (b, a, 0), "right of": (a, b, 0)}
    far, close, axis = ends[word]
    return _apart(f"{far}[{axis}] - {close}[{axis}]")


def _beside(a: str, b: str) -> str:
    gaps = (
        f"{one}[{2 + axis}] - {other}[{4 + axis}]"
        for one, other in ((a, b), (b, a))
        for axis in (0, 1)
    )
    return least([_near(gap) for gap in gaps])


def _resting(a: str, b: str) -> str:
    gaps_below = (f"{b}[2] - {a}[0]", f"{a}[0] - {b}[4]", f"{b}[3] - {a}[5]")
    higher = (f"{b}[1] - {a}[1] + {SUNK}", f"{b}[5] - {a}[5] + {SUNK}")
    return least([*map(_near, gaps_below), *map(_apart, higher)])


def _best_pair(a: str, b: str, fit_of: Callable[[str, str], str]) -> str:
    """The best fit between any two different objects. An extent that lists none stands for one."""
    pairs = (
        f"[other IN {_objects(b)} WHERE size({a}) = 6 OR one <> other | {fit_of('one', 'other')}]"
    )
    return (
        f"reduce(best = 0.0, one IN {_objects(a)} |"
        f" reduce(most = best, fit IN {pairs} | CASE WHEN fit > most THEN fit ELSE most END))"
    )


def _objects(extent: str) -> str:
    centre = ", ".join(f"({extent}[i + {n}] + {extent}[i + {n + 2}]) / 2.0" for n in (0, 1))
    each = f"[i IN range(6, size({extent}) - 4, 4) | [{centre}] + {extent}[i..i + 4]]"
    return f"CASE WHEN size({extent}) = 6 THEN [{extent}] ELSE {each} END"


def extent(annotation: str) -> str:
    """The projection that `fit` needs for each of its annotations."""
    return f"coalesce({annotation}.extent, {WHOLE_PHOTO}) AS {annotation}_extent"


def _apart(distance: str) -> str:
    return f"1 / (1 + exp(({APART} - ({distance})) / {APART_SOFTNESS:.2f}))"


def _near(gap: str) -> str:
    return f"1 / (1 + exp(({gap} - {NEAR}) / {NEAR_SOFTNESS:.2f}))"
