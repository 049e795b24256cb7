"""Which concepts are kinds or parts of which, as matrices over all places."""

import numpy as np
from scipy import sparse

from petrilens.kb.knowledge import Knowledge
from petrilens.vision.sight import Floats, Indices


class Hierarchy:
    """`kinds[i, j]` is 1 where i is j or a kind of j, and `parts[i, j]` where i is a part of j.

    A part of something is also a part of its kinds, and of what it is a kind of.
    """

    def __init__(self, knowledge: Knowledge) -> None:
        self.concepts = [c for c in knowledge.concepts.values() if c.kind != "attribute"]
        self.places = tuple(concept.name for concept in self.concepts)
        self.index = {name: number for number, name in enumerate(self.places)}
        self.kinds = _closure(self._arcs(knowledge, "is_a"))
        self.kinds_of = self.kinds.T.tocsr()
        wholes = self.kinds @ self._arcs(knowledge, "is_part_of")
        self.parts = (wholes @ (self.kinds + self.kinds_of)).sign()

    def _arcs(self, knowledge: Knowledge, relation: str) -> sparse.csr_array:
        pairs = [
            (self.index[r.subject], self.index[r.object])
            for r in knowledge.relations(relation)
            if r.truth > 0 and r.subject in self.index and r.object in self.index
        ]
        rows, columns = np.array(pairs, np.intp).reshape(-1, 2).T
        ones = np.ones(len(pairs), np.float32)
        return sparse.csr_array((ones, (rows, columns)), shape=(len(self.places),) * 2)

    def below(self, place: int) -> Indices:
        """The place and all its kinds."""
        start, end = self.kinds_of.indptr[place : place + 2]
        return np.asarray(self.kinds_of.indices[start:end], np.intp)

    def above(self, place: int) -> Indices:
        """The place and all that it is a kind of."""
        start, end = self.kinds.indptr[place : place + 2]
        return np.asarray(self.kinds.indices[start:end], np.intp)

    def lift(self, tokens: Floats, places: Indices) -> Floats:
        """(rows, places): each row's highest token on a place or any of its kinds."""
        if not len(places):
            return tokens[:, :0]
        firsts = self.kinds_of.indptr[places]
        sizes = self.kinds_of.indptr[places + 1] - firsts
        starts = sizes.cumsum() - sizes
        below = self.kinds_of.indices[np.arange(sizes.sum()) + (firsts - starts).repeat(sizes)]
        return np.asarray(np.maximum.reduceat(tokens.take(below, axis=1), starts, axis=1))

    def widest(self, choices: sparse.csr_array) -> tuple[Indices, Indices]:
        """The place of each group, and the group of each row of the (rows, places) `choices`.

        Rows are grouped by the place with the most kinds among those that each marks.
        """
        breadth = self.kinds.sum(axis=0) + np.linspace(0, 0.5, len(self.places))
        widest = np.asarray((choices * breadth).argmax(axis=1) if choices.shape[0] else (), np.intp)
        return np.unique(widest, return_inverse=True)


def _closure(arcs: sparse.csr_array) -> sparse.csr_array:
    reach = (arcs + sparse.eye_array(arcs.shape[0], dtype=np.float32, format="csr")).sign()
    while (further := (reach @ reach).sign()).nnz > reach.nnz:
        reach = further
    return reach
