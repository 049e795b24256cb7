"""From a fired net to annotations: which region or objects each came from, and where it lies."""

from typing import Literal

import numpy as np

from petrilens.inference.findings import Annotation, Annotations, FoundObject, RegionClass
from petrilens.inference.layout import Layout, relations_between
from petrilens.inference.marking import InitialMarking
from petrilens.inference.net.semantics import LAMBDA
from petrilens.inference.ontology.hierarchy import Hierarchy
from petrilens.vision.sight import Floats

SPECIFIC_ENOUGH, SURE_ENOUGH = 0.6, 0.5
"""A region is called by a kind of its class that has this much of its share, and this token."""


def read_annotations(
    hierarchy: Hierarchy, marking: InitialMarking, layout: Layout, truths: Floats
) -> Annotations:
    """The annotations of a photo whose net has fired to the (places,) `truths`."""
    places = np.flatnonzero(truths > LAMBDA)
    places = places[np.argsort(-truths[places], kind="stable")]
    annotations = []
    for place, (region, extent) in zip(places.tolist(), layout.locate(places), strict=True):
        name, truth = hierarchy.places[place], float(truths[place])
        counts = tuple(min(truth, further) for further in layout.further_tokens(place))
        annotations.append(Annotation(name, truth, _source(marking, place), region, extent, counts))
    objects = [one for one in layout.objects if truths[one.place] > LAMBDA]
    return Annotations(
        tuple(annotations),
        _region_classes(hierarchy, layout.shares, marking.evidence.tokens.regions),
        tuple(FoundObject(hierarchy.places[one.place], one.truth, one.box) for one in objects),
        relations_between(objects),
    )


def _source(marking: InitialMarking, place: int) -> Literal["inferred", "user", "file"]:
    return (
        "file" if place in marking.stated else "user" if place in marking.confirmed else "inferred"
    )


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
