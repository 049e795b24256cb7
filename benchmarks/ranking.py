"""Ranks a library's photos by `search`, and by whole-photo embedding search with the same model."""

from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit
from sklearn.metrics import average_precision_score

from petrilens import Library
from petrilens.loader.scores import CalibrationTally, calibration_error
from petrilens.parallel.runner import Runner
from petrilens.train.features import embed_file
from petrilens.vision.sight import Floats, PatchEmbeddings, unit
from petrilens.vision.siglip.text import embed_query


class Rankings:
    """Scores `photos` by several methods, each of which returns an array (photos,)."""

    def __init__(self, library: Library, photos: Sequence[Path]) -> None:
        self.photos = photos
        self._library = library
        embedded = (embeddings for _, embeddings in Runner().map(embed_file, photos))
        self._vectors = unit(
            np.array([g.vector for g in embedded if isinstance(g, PatchEmbeddings)])
        )
        self._embed = cache(embed_query)

    def among(self, names: Collection[str]) -> np.ndarray:
        """Whether each photo has one of these file names."""
        return np.array([photo.name in names for photo in self.photos])

    def search(self, query: str, min_truth: float = 0) -> Floats:
        """Each photo's truth for the query. One that is not returned has 0."""
        matches = self._library.search(query, min_truth=min_truth)
        truths = {Path(path): match.truth for match in matches for path in match.paths}
        return np.array([truths.get(photo, 0) for photo in self.photos], np.float32)

    def embedding(self, text: str) -> Floats:
        """Each photo's cosine to "a photo of TEXT."."""
        return self._vectors @ self._embed(text)

    def word(self, text: str) -> Floats:
        """The cosine to the word with an article, standardised and squashed into 0..1."""
        cosines = self.embedding(f"{'an' if text[0] in 'aeiou' else 'a'} {text}")
        return expit((cosines - cosines.mean()) / cosines.std())


def average_precision(scores: Floats, relevant: np.ndarray) -> float:
    """The average precision over all the photos.

    Those with equal scores, such as all at truth 0, share the last rank.
    """
    return float(average_precision_score(relevant, scores))


def returned_precision(truths: Floats, relevant: np.ndarray) -> float:
    """Average precision, where a right photo that `search` does not return earns nothing."""
    missed = (relevant & (truths == 0)).sum() / relevant.sum()
    return average_precision(truths, relevant) - float(missed * relevant.mean())


def f1(found: np.ndarray, relevant: np.ndarray) -> float:
    """The F1 of the photos found against the relevant ones. Both are boolean, (photos,)."""
    return float(2 * (found & relevant).sum() / (found.sum() + relevant.sum()))


def calibration_gap(truths: np.ndarray, right: np.ndarray) -> float:
    """The expected calibration error of the truths from 0.2 up, as `evaluate` computes it."""
    tally = CalibrationTally()
    tally.add(zip(truths.ravel().tolist(), right.ravel().tolist(), strict=True))
    return calibration_error(tally.bins()) or 0.0
