"""Spatial words as Cypher expressions over two extents.

An extent is `[x, y, x0, y0, x1, y1]`: a centroid and a box, in hundredths of the photo, with y
growing downward. Each word is a soft ramp that never reaches 0, so near misses are still ranked.
"""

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
    ax, ay, ax0, ay0, ax1, ay1 = (f"{subject}_extent[{index}]" for index in range(6))
    bx, by, bx0, by0, bx1, by1 = (f"{object_}_extent[{index}]" for index in range(6))
    if word == "next to":
        gaps = (f"{bx0} - {ax1}", f"{ax0} - {bx1}", f"{by0} - {ay1}", f"{ay0} - {by1}")
        return least([_near(gap) for gap in gaps])
    if word == "on":
        gaps_below = (f"{bx0} - {ax}", f"{ax} - {bx1}", f"{by0} - {ay1}")
        higher = (f"{by} - {ay} + {SUNK}", f"{by1} - {ay1} + {SUNK}")
        resting = least([*map(_near, gaps_below), *map(_apart, higher)])
        return f"CASE WHEN {object_}.extent IS NULL THEN 1.0 ELSE {resting} END"
    ends = {"above": (by, ay), "below": (ay, by), "left of": (bx, ax), "right of": (ax, bx)}
    far, close = ends[word]
    return _apart(f"{far} - {close}")


def extent(annotation: str) -> str:
    """The projection that `fit` needs for each of its annotations."""
    return f"coalesce({annotation}.extent, {WHOLE_PHOTO}) AS {annotation}_extent"


def _apart(distance: str) -> str:
    return f"1 / (1 + exp(({APART} - ({distance})) / {APART_SOFTNESS:.2f}))"


def _near(gap: str) -> str:
    return f"1 / (1 + exp(({gap} - {NEAR}) / {NEAR_SOFTNESS:.2f}))"
