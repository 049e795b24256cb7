"""The few of a photo's annotations that a person would write as its keywords."""

from collections.abc import Sequence

from petrilens.export.records import ExportedAnnotation

MAX_KEYWORDS = 6

SURE_ENOUGH = 0.75
"""A kind takes the place of its parent if it has this share of the parent's truth."""

BACKGROUND = frozenset(
    {"indoor", "outdoor", "room", "sky", "ground", "forest floor", "sidewalk", "shadow"}
    | {"floor", "wall", "ceiling", "roof", "tile", "carpet", "countertop"}
)
"""What is in most photos of its surroundings, and the subject of hardly any."""


def chosen_keywords(annotations: Sequence[ExportedAnnotation]) -> list[ExportedAnnotation]:
    """All that the user confirmed, then the truest others up to `MAX_KEYWORDS` in all.

    A parent is left to the hierarchy of its kind.
    """
    confirmed = [one for one in annotations if one.source == "user"]
    others = {
        one.concept: one
        for one in sorted(annotations, key=lambda one: -one.truth)
        if one.source != "user" and one.kind != "generalization" and one.concept not in BACKGROUND
    }
    sure = [
        one
        for one in others.values()
        if all(one.truth >= SURE_ENOUGH * others[a].truth for a in one.ancestors if a in others)
    ]
    parents = {name for one in (*confirmed, *sure) for name in one.ancestors}
    guessed = [one for one in sure if one.concept not in parents]
    return confirmed + guessed[: max(MAX_KEYWORDS - len(confirmed), 0)]
