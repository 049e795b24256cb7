"""Truths by appearance, for the terms of a query that name no concept."""

from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from petrilens.cypher.tree import Phrase, Scored
from petrilens.inference.recognisers.similarity import phrase_truths
from petrilens.kb.server.connection import Graph
from petrilens.progress import Progress
from petrilens.search import photo_vectors
from petrilens.search.filters.vectors import VectorScored
from petrilens.vision.sight import MODEL, Floats


class VectorScorer:
    """Scores the library's photos against phrases and other photos, for one search."""

    def __init__(self, graph: Graph, folder: Path, progress: Progress) -> None:
        self._graph = graph
        self._folder = folder
        self._progress = progress
        self._scored: dict[Scored, NDArray[np.float64]] = {}

    @cached_property
    def photos(self) -> photo_vectors.PhotoVectors:
        return photo_vectors.load(self._graph, self._folder, MODEL, self._progress)

    def truths(self, term: Scored, floor: float) -> dict[str, float]:
        """The truth of each photo that reaches the floor, by id."""
        truths = self._all_truths(term)
        chosen = truths >= floor
        ids = self.photos["id"][chosen].astype(str).tolist()
        return dict(zip(ids, truths[chosen].tolist(), strict=True))

    def count(self, term: Scored, floor: float) -> int:
        """The number of photos that reach the floor."""
        return int(np.count_nonzero(self._all_truths(term) >= floor))

    def truth_at_rank(self, term: Scored, rank: int) -> float:
        """The truth of the photo at a rank, which counts from 0. Past the last photo it is 0."""
        truths = self._all_truths(term)
        return float(-np.partition(-truths, rank)[rank]) if rank < len(truths) else 0.0

    def _all_truths(self, term: Scored) -> NDArray[np.float64]:
        """The truth of every photo, as (photos,)."""
        if term not in self._scored:
            # With no photo to score, the model is not worth a download.
            truths = self._score(term) if len(self.photos) else ()
            self._scored[term] = np.asarray(truths, np.float64)
        return self._scored[term]

    def _score(self, term: Scored) -> Floats:
        if isinstance(term, VectorScored):
            return term.truths(self.photos, self._graph, self._progress)
        from petrilens.vision.siglip.text import embed_query

        assert isinstance(term, Phrase)
        return phrase_truths(self.photos["vector"], embed_query(term.phrase, self._progress))
