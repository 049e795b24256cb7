"""What the stated spatial relations say of a class before any photo is seen."""

import numpy as np

from petrilens.inference.ontology.hierarchy import Hierarchy
from petrilens.kb.knowledge import TRAINING_PREFIX, Knowledge
from petrilens.vision.sight import Floats


def spatial_priors(knowledge: Knowledge, hierarchy: Hierarchy) -> tuple[Floats, Floats]:
    """Two (places,) priors: height, from −1 (low in a photo) to 1 (high), and frequency.

    What is said to lie above many things is likely high, and so do its kinds. What many statements
    place at all is the setting of many photos, so weaker evidence of it is already right.
    """
    sides = np.zeros((len(hierarchy.places), 2), np.float32)
    for stated in knowledge.relations("is_above", "is_below"):
        ends = [hierarchy.index.get(name, -1) for name in (stated.subject, stated.object)]
        if min(ends) >= 0 and not stated.origin.startswith(TRAINING_PREFIX):
            upper, lower = ends if stated.relation == "is_above" else ends[::-1]
            sides[upper, 0] += stated.truth
            sides[lower, 1] += stated.truth
    above, below = (hierarchy.kinds @ sides).T
    return (above - below) / (above + below + 2), np.log1p(sides.sum(axis=1))
