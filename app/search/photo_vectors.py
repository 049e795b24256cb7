"""A copy of the graph's whole-photo vectors in one file, which free text and `like:` scan.

The graph stays the source of truth. The file is named after the revision of the photos that it
copies, and is made again if it is deleted or damaged.
"""

import hashlib
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from petrilens.cache.checksums import has_sha256, record_sha256, recorded_sha256, sha256_of
from petrilens.cypher import statement
from petrilens.errors import PetrilensError
from petrilens.files.atomic import write_atomically
from petrilens.kb.server.connection import Graph
from petrilens.progress import Progress, silent
from petrilens.vision.sight import DIMENSIONS

_ROW = np.dtype([("id", "S32"), ("vector", np.int8, DIMENSIONS)])
_BATCH = 2000

type PhotoVectors = NDArray[np.void]
"""Rows with the fields `id` (ASCII) and `vector`: one a photo, and then one for each scene."""


def load(graph: Graph, folder: Path, model: str, progress: Progress = silent) -> PhotoVectors:
    """The vectors of the photos that `model` saw. Only those that the copy lacks are fetched."""
    revision = graph.read(statement("search/revision"))[0]["photos"]
    store = _store(folder) / _digest(model)
    current = store / f"{_digest(str(revision))}.npy"
    if revision and (rows := _read(current)) is not None:
        return rows
    older = list(store.glob("*.npy"))
    known = _read(older[0]) if older else None
    rows = _updated(graph, model, np.empty(0, _ROW) if known is None else known, progress)
    del known  # Windows cannot delete a file that is mapped.
    with suppress(OSError, PetrilensError):  # A search must not fail for want of its cache.
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        drop(folder)
        with write_atomically(current) as file:
            np.save(file, rows)
        record_sha256(current, sha256_of(current))
    return rows


def fetch(graph: Graph, model: str, ids: Sequence[str]) -> PhotoVectors:
    """The vectors of these photos, read from the graph, without those that `model` did not see."""
    found = graph.read(statement("search/vectors"), ids=ids, model=model)
    joined = ((row["id"], row["vector"] + (row["scenes"] or b"")) for row in found)
    return rows_of(
        (photo, vectors[start : start + DIMENSIONS])
        for photo, vectors in joined
        for start in range(0, len(vectors), DIMENSIONS)
    )


def rows_of(vectors: Iterable[tuple[str, bytes]]) -> PhotoVectors:
    """The rows for photos' ids and stored vectors."""
    rows = [(photo, np.frombuffer(vector, np.int8)) for photo, vector in vectors]
    return np.array([row for row in rows if len(row[1]) == DIMENSIONS], _ROW)


def drop(folder: Path) -> None:
    """Delete the copy, so that nothing of a removed photo stays on disk."""
    shutil.rmtree(_store(folder), ignore_errors=True)


def _store(folder: Path) -> Path:
    return folder / "photo-vectors"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _read(path: Path) -> PhotoVectors | None:
    """The rows of a copy that is as it was written."""
    if not ((sha256 := recorded_sha256(path)) and has_sha256(path, sha256)):
        return None
    try:
        rows: PhotoVectors = np.load(path, mmap_mode="r")
    except OSError, ValueError, EOFError:
        return None
    return rows if rows.dtype == _ROW else None


def _updated(graph: Graph, model: str, known: PhotoVectors, progress: Progress) -> PhotoVectors:
    """The graph's vectors, reusing `known`: an id hashes the content, so its vector stays right."""
    ids = np.array(graph.read(statement("search/seen_by"), model=model)[0]["ids"], _ROW["id"])
    parts = [known[np.isin(known["id"], ids)]]
    new = np.setdiff1d(ids, known["id"]).astype(str).tolist()
    for start in range(0, len(new), _BATCH):
        parts.append(fetch(graph, model, new[start : start + _BATCH]))
        progress("Reading photo vectors", min(start + _BATCH, len(new)), len(new))
    return np.concatenate(parts)
