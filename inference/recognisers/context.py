"""Spatial context: what the other regions of a photo add to a region's sum Z."""

from collections.abc import Mapping, Sequence

import numpy as np

from petrilens.inference.net.petri import Net, Transition
from petrilens.kb.knowledge import SPATIAL, Knowledge
from petrilens.vision.sight import DESCRIPTORS, NO_REGION, Flags, Floats, Pixels, RegionFeatures

MARGIN = 0.1
"""One centroid is above another when it is higher by this share of the photo."""


def neighbours(features: RegionFeatures) -> Mapping[str, Flags]:
    """For each spatial relation, (regions, regions): whether region i stands in it to region j.

    `is_on` is the paper's co-occurrence, so it holds between any two regions.
    """
    y = features.descriptors[:, DESCRIPTORS.index("y")]
    above = y[None, :] - y[:, None] > MARGIN
    on_top = above & _touching(features.labels, len(y))
    return {
        "is_on": ~np.eye(len(y), dtype=bool),
        "on_top": on_top,
        "on_bottom": on_top.T,
        "is_above": above,
        "is_below": above.T,
    }


def _touching(labels: Pixels, regions: int) -> Flags:
    touching = np.zeros((regions, regions), dtype=bool)
    for a, b in ((labels[1:], labels[:-1]), (labels[:, 1:], labels[:, :-1])):
        border = (a != b) & (a != NO_REGION) & (b != NO_REGION)
        touching[a[border], b[border]] = True
    return touching | touching.T


class Context:
    """The spatial sub-trees over `classes`, from the relations that have this `origin`.

    A region above a region of water has the property (is_above, water). That marks water in the
    inverse net, where only `is_above` may fire, and so reaches whatever is above water. Spatial
    relations are not transitive, so the sub-tree ends after that firing.
    """

    def __init__(self, knowledge: Knowledge, origin: str, classes: Sequence[str]) -> None:
        known = set(classes)
        transitions = [
            Transition((r.subject,), r.relation, (r.object,), r.truth)
            for r in knowledge.relations(*SPATIAL)
            if r.origin == origin and r.subject in known and r.object in known
        ]
        inverse = Net(classes, transitions).inverse()
        self._sub_trees = {name: inverse.only(name).step_matrix() for name in SPATIAL}

    def sums(self, features: RegionFeatures, first_pass: Floats) -> Floats:
        """(regions, classes): the terminal nodes of each region's sub-trees, summed."""
        sums = np.zeros(first_pass.shape, dtype=np.float32)
        for relation, related in neighbours(features).items():
            sums += _marking(related, first_pass) @ self._sub_trees[relation]
        return sums


def _marking(related: Flags, first_pass: Floats) -> Floats:
    """(regions, classes): the highest of the related regions' tokens on each class."""
    return np.asarray((related[:, :, None] * first_pass).max(axis=1, initial=0))
