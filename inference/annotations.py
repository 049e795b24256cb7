"""From a fired net to annotations: which region each came from, and where it lies."""

import numpy as np

from petrilens.inference.findings import Annotation, Annotations, Extent, RegionClass
from petrilens.inference.marking import InitialMarking
from petrilens.inference.net.semantics import LAMBDA
from petrilens.inference.ontology.hierarchy import Hierarchy
from petrilens.inference.recognisers.tokens import column
from petrilens.vision.sight import Floats, RegionFeatures

SPECIFIC_ENOUGH, SURE_ENOUGH = 0.6, 0.5
"""A region is called by a kind of its class that has this much of its share, and this token."""


def read_annotations(hierarchy: Hierarchy, marking: InitialMarking, truths: Floats) -> Annotations:
    """The annotations of a photo whose net has fired to the (places,) `truths`."""
    evidence, confirmed = marking.evidence, marking.confirmed
    places = np.flatnonzero(truths > LAMBDA)
    places = places[np.argsort(-truths[places], kind="stable")]
    open_ = ~marking.blocked()[: len(truths)]
    support = hierarchy.lift(evidence.tokens.regions * open_, places)
    whole = np.array([hierarchy.concepts[p].kind in ("scene", "derived") for p in places], bool)
    located = (support.max(axis=0, initial=0) > LAMBDA / 10) & ~whole
    shares = evidence.tokens.shares * open_
    extents = iter(_extents(evidence.regions, hierarchy.lift(shares, places[located])))
    regions = iter(support[:, located].argmax(axis=0).tolist() if located.any() else ())
    annotations = tuple(
        Annotation(
            hierarchy.places[place],
            truth,
            "file" if place in marking.stated else "user" if place in confirmed else "inferred",
            next(regions) if somewhere else None,
            next(extents) if somewhere else None,
        )
        for place, truth, somewhere in zip(
            places.tolist(), truths[places].tolist(), located.tolist(), strict=True
        )
    )
    return Annotations(annotations, _region_classes(hierarchy, shares, evidence.tokens.regions))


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
