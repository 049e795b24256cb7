"""Truths by appearance, for the terms of a query that name no concept."""

from functools import cached_property
from pathlib import Path

import numpy as np

from petrilens.cypher import statement
from petrilens.cypher.tree import Phrase, Scored, Sentence
from petrilens.inference.net.support import NEUTRAL, phrase_odds, sentence_truths
from petrilens.inference.recognisers.similarity import phrase_truths
from petrilens.kb.server.connection import Graph
from petrilens.progress import Progress
from petrilens.search import photo_vectors
from petrilens.search.filters.vectors import VectorScored
from petrilens.vision.sight import MODEL, Floats

_PHOTOS_A_LOOKUP = 100
"""Looking up one photo's annotations takes as long as reading the index for so many photos."""


class VectorScorer:
    """Scores the library's photos against phrases and other photos, for one search."""

    def __init__(self, graph: Graph, folder: Path, progress: Progress) -> None:
        self._graph = graph
        self._folder = folder
        self._progress = progress
        self._scored: dict[Scored, Floats] = {}

    @cached_property
    def photos(self) -> photo_vectors.PhotoVectors:
        return photo_vectors.load(self._graph, self._folder, MODEL, self._progress)

    def truths(self, term: Scored, floor: float) -> dict[str, float]:
        """The truth of each photo that reaches the floor, by id."""
        truths = self._all_truths(term)
        if isinstance(term, Sentence):
            truths = self._supported(term, truths, floor)
        chosen = truths >= np.float64(floor)
        ids = self.photos["id"][chosen].astype(str).tolist()
        return dict(zip(ids, truths[chosen].tolist(), strict=True))

    def count(self, term: Scored, floor: float) -> int:
        """The number of photos that reach the floor, or for a sentence, that may."""
        return int(np.count_nonzero(self._bound(term, 1) >= floor))

    def truth_at_rank(self, term: Scored, rank: int) -> float:
        """A truth that the photo at a rank has at least. Past the last photo it is 0."""
        truths = self._bound(term, 0)
        return float(-np.partition(-truths, rank)[rank]) if rank < len(truths) else 0.0

    def _bound(self, term: Scored, support: float) -> Floats:
        """The truth of every photo, if all the concepts of a sentence had this one."""
        truths = self._all_truths(term)
        if isinstance(term, Sentence):
            return sentence_truths(truths, np.full((len(term.concepts), 1), support, np.float32))
        return truths

    def _supported(self, sentence: Sentence, odds: Floats, floor: float) -> Floats:
        """A sentence's truths. Its concepts are read only for photos that may reach the floor."""
        rows = np.flatnonzero(self._bound(sentence, 1) >= floor)
        ids = self.photos["id"][rows].astype(str).tolist()
        row_of = dict(zip(ids, rows.tolist(), strict=True))
        way = "photo" if len(ids) * _PHOTOS_A_LOOKUP < len(odds) else "index"
        text, names = statement(f"search/support_by_{way}"), list(sentence.concepts)
        concepts = np.zeros((len(names), len(odds)), np.float32)
        for found in self._graph.read(text, ids=ids, concepts=names) if names and ids else ():
            columns = [row_of[photo] for photo in found["ids"]]
            concepts[names.index(found["concept"]), columns] = found["truths"]
        return sentence_truths(odds, concepts)

    def _all_truths(self, term: Scored) -> Floats:
        """The truth of every photo, as (photos,). For a sentence, it is `phrase_odds`."""
        if term not in self._scored:
            # With no photo to score, the model is not worth a download.
            truths = self._score(term) if len(self.photos) else ()
            none = -np.inf if isinstance(term, Sentence) else 0
            self._scored[term] = self._of_best_scenes(np.array(truths, np.float32), none)
        return self._scored[term]

    def _of_best_scenes(self, truths: Floats, none: float) -> Floats:
        """The truths, where a video's first row has the best of its rows, and the rest `none`."""
        ids = self.photos["id"]
        if len(scenes := np.flatnonzero(ids[1:] == ids[:-1]) + 1):
            firsts = np.delete(np.arange(len(ids)), scenes)
            truths[firsts], truths[scenes] = np.maximum.reduceat(truths, firsts), none
        return truths

    def _score(self, term: Scored) -> Floats:
        if isinstance(term, VectorScored):
            return term.truths(self.photos, self._graph, self._progress)
        from petrilens.vision.siglip.text import embed_phrases, embed_query

        if isinstance(term, Sentence):
            both = [embed_query(term.phrase, self._progress), *embed_phrases([NEUTRAL])]
            return phrase_odds(term.phrase, *phrase_truths(self.photos["vector"], np.array(both)))
        assert isinstance(term, Phrase)
        return phrase_truths(self.photos["vector"], embed_query(term.phrase, self._progress))
