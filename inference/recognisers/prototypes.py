"""Prototypes made from the concepts' prompts, and the recognition trees that they root."""

from collections.abc import Collection, Mapping

import numpy as np
from scipy import sparse

from petrilens.inference.ontology.hierarchy import Hierarchy
from petrilens.inference.recognisers.tokens import TINY
from petrilens.vision.sight import DIMENSIONS, Floats

ANCESTOR_RIVALRY = 0.2
PART_RIVALRY = 0.05
"""How much of a token on "bird" counts against penguin, and on "window" against building."""


class Prototypes:
    """The embedded prompts of all concepts of some kinds.

    `vectors` is (prototypes, dimensions), and `owners` holds the place of each prototype.
    """

    def __init__(
        self, hierarchy: Hierarchy, prompts: Mapping[str, Floats], kinds: Collection[str]
    ) -> None:
        looks = [
            (place, prompts[look])
            for place, concept in enumerate(hierarchy.concepts)
            for look in concept.looks
            if concept.kind in kinds and look in prompts
        ]
        self.owners = np.array([place for place, _ in looks], np.intp)
        self.vectors = np.array([vector for _, vector in looks], np.float32).reshape(-1, DIMENSIONS)
        owning = np.isin(np.arange(len(hierarchy.places)), self.owners).astype(np.float32)

        def reach(relation: sparse.csr_array) -> sparse.csr_array:
            return (relation @ sparse.diags_array(owning)).tocsr()[self.owners]

        self.trees = reach(hierarchy.kinds)
        spared = (1 - ANCESTOR_RIVALRY) * reach(hierarchy.kinds_of)
        spared = spared.maximum((1 - PART_RIVALRY) * reach(hierarchy.parts))
        self._spared_by_place = (spared - spared * self.trees).T.tocsr().astype(np.float32)
        self._trees_by_place = self.trees.T.tocsr()

    def sums(self, values: Floats) -> Floats:
        """(rows, places): the (rows, prototypes) `values`, summed over each class's tree."""
        return np.asarray(self._trees_by_place @ values.T).T

    def maxima(self, values: Floats) -> Floats:
        """(rows, places): the highest of the `values` in each class's tree, or 0 without one."""
        trees = self._trees_by_place
        rooted = np.flatnonzero(np.diff(trees.indptr))
        maxima = np.zeros((len(values), trees.shape[0]), np.float32)
        if len(rooted):
            maxima[:, rooted] = np.maximum.reduceat(
                values[:, trees.indices], trees.indptr[rooted], 1
            )
        return maxima

    def shares(self, marking: Floats, outside: np.float32 | float = 0.0) -> Floats:
        """(rows, places): each class's Z as a share of its own and its rivals'.

        `marking` is (rows, prototypes), and `outside` is one more rival.
        Z sums the trees: a token on a prototype reaches its concept and all that it is a kind of.
        Only concepts that exclude each other are rivals, so near-synonyms lose nothing.
        """
        sums, spared = self.sums(marking), (self._spared_by_place @ marking.T).T
        total = marking.sum(axis=1, keepdims=True) + outside
        return np.asarray(sums / np.maximum(total - spared, TINY), np.float32)
