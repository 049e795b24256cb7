"""The moment at which each video among a search's matches fits the query best."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from petrilens.cypher import statement
from petrilens.cypher.tree import And, Not, Or, Phrase, Query, Sentence, concepts_in
from petrilens.kb.server.connection import Graph
from petrilens.progress import Progress
from petrilens.search.filters.vectors import VectorScored
from petrilens.search.matches import Match
from petrilens.search.photo_vectors import rows_of
from petrilens.vision.sight import DIMENSIONS, Floats, unit
from petrilens.vision.siglip.text import embed_phrases, embed_prompts, embed_query


def with_moments(
    graph: Graph, query: Query, matches: Sequence[Match], ids: Sequence[str], progress: Progress
) -> list[Match]:
    """The matches, where each of the videos `ids` has its `at`. No file is read."""
    videos = graph.read(statement("search/scenes"), ids=ids)[0]["videos"]
    times = {video: np.frombuffer(packed or b"", "<f8") for video, packed, _ in videos}
    vectors = np.frombuffer(b"".join(packed or b"" for *_, packed in videos), np.int8)
    has_choice = any(len(seconds) > 1 for seconds in times.values())
    scorer = _Scorer(graph, vectors.reshape(-1, DIMENSIONS), progress)
    fits = scorer.fit(query) if has_choice else np.ones(len(times))
    starts = np.cumsum([0, *map(len, times.values())])[:-1]
    best = {
        video: float(seconds[fits[start : start + len(seconds)].argmax()]) if len(seconds) else 0.0
        for start, (video, seconds) in zip(starts, times.items(), strict=True)
    }
    return [replace(match, at=best.get(match.id)) for match in matches]


class _Scorer:
    """Ranks scenes by their stored (scenes, dimensions) embeddings."""

    def __init__(self, graph: Graph, vectors: NDArray[np.int8], progress: Progress) -> None:
        self._graph, self._progress = graph, progress
        self._stored, self._vectors = vectors, unit(vectors)

    def fit(self, query: Query) -> Floats:
        """(scenes,): how well each fits, up to 1. What holds for a whole video fits all alike."""
        alike = np.ones(len(self._vectors), np.float32)
        match query:
            case Not():
                return alike
            case And(operands):
                return np.asarray(np.prod([self.fit(one) for one in operands], axis=0))
            case Or(operands):
                fits = [fit for one in operands if not ((fit := self.fit(one)) == 1).all()]
                return np.asarray(np.max(fits or [alike], axis=0))
            case Phrase(phrase) | Sentence(phrase):
                return self._near(embed_query(phrase, self._progress)[None])
            case VectorScored():
                rows = rows_of(("", vector.tobytes()) for vector in self._stored)
                return query.truths(rows, self._graph, self._progress)
        return np.asarray(np.prod([alike, *map(self._shows, concepts_in(query))], axis=0))

    def _shows(self, concept: str) -> Floats:
        [known] = self._graph.read(statement("search/appearance"), name=concept)
        if known["looks"]:
            return self._near(embed_prompts(known["looks"], self._progress))
        if known["examples"]:
            examples = np.frombuffer(b"".join(known["examples"]), np.int8)
            return self._near(unit(examples.reshape(-1, DIMENSIONS)))
        return self._near(embed_phrases([concept], self._progress))

    def _near(self, directions: Floats) -> Floats:
        """(scenes,): a fit that falls with the cosine to the nearest of some unit vectors."""
        return np.asarray(np.exp((self._vectors @ directions.T).max(axis=1) - 1))
