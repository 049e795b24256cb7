"""Where each concept lies in a photo, and how many objects it has, by the evidence alone."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import permutations

import numpy as np

from petrilens.cypher import spatial
from petrilens.inference.findings import Extent, ObjectRelation
from petrilens.inference.marking import InitialMarking
from petrilens.inference.net.semantics import LAMBDA
from petrilens.inference.ontology.hierarchy import Hierarchy
from petrilens.inference.recognisers.evidence import ObjectToken
from petrilens.inference.recognisers.objects import SAME_BOX
from petrilens.inference.recognisers.tokens import TINY, column
from petrilens.vision.parts import areas, intersections_over_unions
from petrilens.vision.sight import Floats, Indices, RegionFeatures

MOST_BOXES = 8
"""So many of a concept's objects, the surest, take part in spatial queries."""

RELATED_FROM = 0.5
"""The truth from which two of the surest `MOST_BOXES` objects are stored as related."""


class Layout:
    """The layout of one photo. No firing changes it, so the net can start from it."""

    def __init__(self, hierarchy: Hierarchy, marking: InitialMarking) -> None:
        self._hierarchy, self._evidence = hierarchy, marking.evidence
        self._open = ~marking.blocked()[: len(hierarchy.places)]
        self.shares = self._evidence.tokens.shares * self._open
        self.objects = sorted(
            (one for one in self._evidence.objects if self._open[one.place]),
            key=lambda one: -one.truth,
        )

    def locate(self, places: Indices) -> list[tuple[int | None, Extent | None]]:
        """The best region and the extent of each place, or None where it holds for the whole photo.

        A place lies on its objects, if the best has half of the best token of any region.
        """
        hierarchy = self._hierarchy
        support = hierarchy.lift(self._evidence.tokens.regions * self._open, places)
        best = support.max(axis=0, initial=0)
        whole = np.array([hierarchy.concepts[p].kind in ("scene", "derived") for p in places], bool)
        located = (best > LAMBDA / 10) & ~whole
        shares = hierarchy.lift(self.shares, places[located])
        extents = iter(_extents(self._evidence.regions, shares))
        regions = iter(support[:, located].argmax(axis=0).tolist() if located.any() else ())
        found: list[tuple[int | None, Extent | None]] = []
        for place, somewhere, token in zip(places.tolist(), located, best, strict=True):
            region, extent = (next(regions), next(extents)) if somewhere else (None, None)
            objects = self._members.get(place)
            on_objects = objects and objects[0].truth >= token / 2
            found.append((region, _object_extent(objects) if objects and on_objects else extent))
        return found

    def further_tokens(self, place: int) -> list[float]:
        """The truths of a place's objects after its best. Two boxes on one thing count once."""
        objects = self._members.get(place, [])
        if len({one.place for one in objects}) > 1:
            boxes = np.array([one.box for one in objects], np.float32)
            doubles = np.triu(intersections_over_unions(boxes, boxes) > SAME_BOX, 1).any(axis=0)
            objects = [one for one, double in zip(objects, doubles, strict=True) if not double]
        return [one.truth for one in objects[1:]]

    @cached_property
    def _members(self) -> dict[int, list[ObjectToken]]:
        """The objects of each place and of its kinds, best first."""
        members = defaultdict(list)
        for one in self.objects:
            for place in self._hierarchy.above(one.place).tolist():
                members[place].append(one)
        return dict(members)


def relations_between(objects: Sequence[ObjectToken]) -> tuple[ObjectRelation, ...]:
    """How objects of different concepts lie to each other. `next to` is given one way round."""
    sure = [one for one in objects[:MOST_BOXES] if one.truth >= RELATED_FROM]
    extents = [spatial.extent_of_box([100 * edge for edge in one.box]) for one in sure]
    return tuple(
        ObjectRelation(a, word, b, truth)
        for a, b in permutations(range(len(sure)), 2)
        if sure[a].place != sure[b].place
        for word in (spatial.BETWEEN_OBJECTS if a < b else ["on"])
        if (truth := sure[a].truth * sure[b].truth * spatial.fit_of(word, extents[a], extents[b]))
        >= RELATED_FROM
    )


def _object_extent(objects: Sequence[ObjectToken]) -> Extent:
    """The centroid weighs boxes by area and truth. The box holds those with half the best truth."""
    sureness = np.array([one.truth for one in objects], np.float32)
    boxes = np.array([one.box for one in objects], np.float32)
    weights = sureness * (areas(boxes) + TINY)
    x, y = (weights @ (boxes[:, :2] + boxes[:, 2:]) / 2 / weights.sum()).tolist()
    sure = boxes[sureness >= sureness[0] / 2]
    x0, y0, x1, y1 = [*sure[:, :2].min(axis=0).tolist(), *sure[:, 2:].max(axis=0).tolist()]
    each = tuple(one.box for one in objects[: min(len(sure), MOST_BOXES)])
    return Extent(x, y, (x0, y0, x1, y1), each if len(each) > 1 else ())


def _extents(features: RegionFeatures | None, shares: Floats) -> list[Extent]:
    """Where each column of the (regions, concepts) `shares` lies.

    The centroid weighs all regions. The box holds those with at least half the best share.
    """
    if features is None or not shares.size:
        return []
    relative = shares / shares.max(axis=0)
    weights = relative * column(features, "size")
    centres = (
        np.hstack([column(features, "x"), column(features, "y")]).T @ weights / weights.sum(axis=0)
    )
    boxes, inside = _boxes(features)[:, None], (relative >= 0.5)[:, :, None]
    low = np.where(inside, boxes[..., :2], 1).min(axis=0).tolist()
    high = np.where(inside, boxes[..., 2:], 0).max(axis=0).tolist()
    return [
        Extent(x, y, (x0, y0, x1, y1))
        for (x, y), (x0, y0), (x1, y1) in zip(centres.T.tolist(), low, high, strict=True)
    ]


def _boxes(features: RegionFeatures) -> Floats:
    """(regions, 4): x0, y0, x1, y1 in 0..1."""
    masks = features.labels == np.arange(len(features.descriptors), dtype=np.uint8)[:, None, None]
    lines = np.stack([masks.any(axis=1), masks.any(axis=2)], axis=1)
    side = lines.shape[-1]
    edges = np.hstack([lines.argmax(axis=2), side - lines[..., ::-1].argmax(axis=2)])
    return np.asarray(edges / side, np.float32)
