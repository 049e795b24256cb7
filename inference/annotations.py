"""From a fired net to annotations: which region or objects each came from, and where it lies."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

import numpy as np

from petrilens.inference.findings import Annotation, Annotations, Extent, FoundObject, RegionClass
from petrilens.inference.marking import InitialMarking
from petrilens.inference.net.semantics import LAMBDA
from petrilens.inference.ontology.hierarchy import Hierarchy
from petrilens.inference.recognisers.evidence import ObjectToken
from petrilens.inference.recognisers.tokens import TINY, column
from petrilens.vision.parts import areas
from petrilens.vision.sight import Floats, RegionFeatures

SPECIFIC_ENOUGH, SURE_ENOUGH = 0.6, 0.5
"""A region is called by a kind of its class that has this much of its share, and this token."""

MOST_BOXES = 8
"""So many of a concept's objects, the surest, take part in spatial queries."""


def read_annotations(hierarchy: Hierarchy, marking: InitialMarking, truths: Floats) -> Annotations:
    """The annotations of a photo whose net has fired to the (places,) `truths`."""
    evidence = marking.evidence
    places = np.flatnonzero(truths > LAMBDA)
    places = places[np.argsort(-truths[places], kind="stable")]
    open_ = ~marking.blocked()[: len(truths)]
    support = hierarchy.lift(evidence.tokens.regions * open_, places)
    whole = np.array([hierarchy.concepts[p].kind in ("scene", "derived") for p in places], bool)
    located = (support.max(axis=0, initial=0) > LAMBDA / 10) & ~whole
    shares = evidence.tokens.shares * open_
    extents = iter(_extents(evidence.regions, hierarchy.lift(shares, places[located])))
    regions = iter(support[:, located].argmax(axis=0).tolist() if located.any() else ())
    objects = [one for one in evidence.objects if open_[one.place] and truths[one.place] > LAMBDA]
    of_objects = _object_extents(hierarchy, objects, truths)
    annotations = []
    for place, somewhere in zip(places.tolist(), located.tolist(), strict=True):
        region, extent = (next(regions), next(extents)) if somewhere else (None, None)
        name, truth = hierarchy.places[place], float(truths[place])
        annotations.append(
            Annotation(name, truth, _source(marking, place), region, of_objects.get(place, extent))
        )
    return Annotations(
        tuple(annotations),
        _region_classes(hierarchy, shares, evidence.tokens.regions),
        tuple(FoundObject(hierarchy.places[one.place], one.truth, one.box) for one in objects),
    )


def _source(marking: InitialMarking, place: int) -> Literal["inferred", "user", "file"]:
    return (
        "file" if place in marking.stated else "user" if place in marking.confirmed else "inferred"
    )


def _object_extents(
    hierarchy: Hierarchy, objects: Sequence[ObjectToken], truths: Floats
) -> dict[int, Extent]:
    """Where each place lies that owes at least half its truth to objects of it or of its kinds.

    They come best first. The centroid weighs their boxes by area and truth, and the box holds
    those with at least half the best truth.
    """
    members = defaultdict(list)
    for one in objects:
        for place in hierarchy.above(one.place).tolist():
            members[place].append(one)
    extents = {}
    for place, found in members.items():
        sureness = np.array([one.truth for one in found], np.float32)
        boxes = np.array([one.box for one in found], np.float32)
        if sureness.max() >= truths[place] / 2:
            weights = sureness * (areas(boxes) + TINY)
            x, y = (weights @ (boxes[:, :2] + boxes[:, 2:]) / 2 / weights.sum()).tolist()
            sure = boxes[sureness >= sureness.max() / 2]
            x0, y0, x1, y1 = [*sure[:, :2].min(axis=0).tolist(), *sure[:, 2:].max(axis=0).tolist()]
            each = tuple(one.box for one in found if one.truth >= found[0].truth / 2)[:MOST_BOXES]
            extents[place] = Extent(x, y, (x0, y0, x1, y1), each if len(each) > 1 else ())
    return extents


def _region_classes(
    hierarchy: Hierarchy, shares: Floats, tokens: Floats
) -> tuple[RegionClass, ...]:
    """Each region's class: the one with the largest Z, or a kind of it that is sure enough."""
    if not shares.any():
        return ()
    classes = []
    for share, token in zip(shares, tokens, strict=True):
        widest = int(share.argmax())
        kinds = hierarchy.below(widest)
        sure = token[kinds] >= min(SURE_ENOUGH, token[widest])
        kinds = kinds[sure & (share[kinds] >= SPECIFIC_ENOUGH * share[widest])]
        best = kinds[share[kinds].argmin()]
        classes.append(RegionClass(hierarchy.places[best], float(token[best])))
    return tuple(classes)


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
