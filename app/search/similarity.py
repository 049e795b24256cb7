"""Truths by appearance, for the terms of a query that name no concept."""

from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from petrilens.cypher import statement
from petrilens.cypher.tree import Like, Looks
from petrilens.errors import PetrilensError, UnreadablePhotoError
from petrilens.files.identity import path_to_text, photo_id
from petrilens.files.paths import real_path
from petrilens.inference.recognisers.similarity import photo_truths, phrase_truths
from petrilens.kb.server.connection import Graph
from petrilens.progress import Progress
from petrilens.search import photo_vectors
from petrilens.vision.sight import Floats
from petrilens.vision.siglip.checkpoint import MODEL


class Resemblance:
    """Scores the library's photos against phrases and other photos, for one search."""

    def __init__(self, graph: Graph, folder: Path, progress: Progress) -> None:
        self._graph = graph
        self._folder = folder
        self._progress = progress
        self._scored: dict[Looks | Like, NDArray[np.float64]] = {}

    @cached_property
    def photos(self) -> photo_vectors.PhotoVectors:
        return photo_vectors.load(self._graph, self._folder, MODEL, self._progress)

    def truths(self, term: Looks | Like, floor: float) -> dict[str, float]:
        truths = self._all(term)
        chosen = truths >= floor
        ids = self.photos["id"][chosen].astype(str).tolist()
        return dict(zip(ids, truths[chosen].tolist(), strict=True))

    def count(self, term: Looks | Like, floor: float) -> int:
        return int(np.count_nonzero(self._all(term) >= floor))

    def truth_at_rank(self, term: Looks | Like, rank: int) -> float:
        """Ranks count from 0. Past the last photo the truth is 0."""
        truths = self._all(term)
        return float(-np.partition(-truths, rank)[rank]) if rank < len(truths) else 0.0

    def _all(self, term: Looks | Like) -> NDArray[np.float64]:
        if term not in self._scored:
            # With no photo to score, the model is not worth a download.
            truths = self._score(term) if len(self.photos) else ()
            self._scored[term] = np.asarray(truths, np.float64)
        return self._scored[term]

    def _score(self, term: Looks | Like) -> Floats:
        if isinstance(term, Like):
            return photo_truths(self.photos["vector"], self._vector_of(term.photo))
        from petrilens.vision.siglip.text import embed_query

        phrase = embed_query(term.phrase, self._progress)
        return phrase_truths(self.photos["vector"], phrase)

    def _vector_of(self, photo: str) -> NDArray[np.int8]:
        """Of an id, of a file of the library (even on an unplugged drive), or of any other file."""
        if (vector := self._stored(path_to_text(Path(photo)))) is not None:
            return vector
        try:
            path = real_path(Path(photo))
            vector = self._stored(photo_id(path) if path.exists() else self._id_at(path))
            return self._look_at(path) if vector is None else vector
        except (UnreadablePhotoError, OSError, ValueError, RuntimeError) as error:
            raise PetrilensError(
                f"like: cannot use {photo!r}: {str(error).rstrip('.')}. "
                "Give the path of a photo, in quotes if it has spaces or brackets."
            ) from error

    def _id_at(self, path: Path) -> str:
        rows = self._graph.read(statement("search/photo_at"), path=path_to_text(path))
        if not rows:
            raise UnreadablePhotoError("there is no such file")
        return str(rows[0]["id"])

    def _stored(self, photo: str) -> NDArray[np.int8] | None:
        rows = photo_vectors.fetch(self._graph, MODEL, [photo])
        return np.asarray(rows["vector"][0], np.int8) if len(rows) else None

    def _look_at(self, path: Path) -> NDArray[np.int8]:
        from petrilens.vision.io.decoding import read_picture
        from petrilens.vision.siglip.encoder import ImageEncoder

        pixels = read_picture(path).pixels
        return ImageEncoder(self._progress).embed(pixels).vector
