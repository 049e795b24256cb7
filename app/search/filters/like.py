"""`like:photos/rex.jpg`: the photos that look like another. Most imports wait for its use."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, override

from petrilens.cypher import statement
from petrilens.cypher.filters import Filter
from petrilens.errors import PetrilensError, UnreadablePhotoError
from petrilens.files.identity import path_to_text, photo_id
from petrilens.files.paths import real_path
from petrilens.kb.server.connection import Graph
from petrilens.progress import Progress
from petrilens.search.filters.vectors import VectorScored

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from petrilens.search.photo_vectors import PhotoVectors
    from petrilens.vision.sight import Floats


@dataclass(frozen=True)
class Like(VectorScored):
    """How much the photo looks like another, which is given by its path or its id."""

    photo: str

    @override
    def truths(self, photos: PhotoVectors, graph: Graph, progress: Progress) -> Floats:
        from petrilens.inference.recognisers.similarity import photo_truths

        return photo_truths(photos["vector"], _vector_of(self.photo, graph, progress))


def _vector_of(photo: str, graph: Graph, progress: Progress) -> NDArray[np.int8]:
    """The vector (DIMENSIONS,) of an id, or of a file in the library or outside it.

    A file of the library may lie on a drive that is unplugged.
    """
    if (vector := _stored_vector(graph, path_to_text(Path(photo)))) is not None:
        return vector
    try:
        path = real_path(Path(photo))
        vector = _stored_vector(graph, photo_id(path) if path.exists() else _id_at(graph, path))
        return _embed(path, progress) if vector is None else vector
    except (UnreadablePhotoError, OSError, ValueError, RuntimeError) as error:
        raise PetrilensError(
            f"like: cannot use {photo!r}: {str(error).rstrip('.')}. "
            "Give the path of a photo, in quotes if it has spaces or brackets."
        ) from error


def _id_at(graph: Graph, path: Path) -> str:
    rows = graph.read(statement("search/photo_at"), path=path_to_text(path))
    if not rows:
        raise UnreadablePhotoError("there is no such file")
    return str(rows[0]["id"])


def _stored_vector(graph: Graph, photo: str) -> NDArray[np.int8] | None:
    from petrilens.search import photo_vectors
    from petrilens.vision.sight import MODEL

    rows = photo_vectors.fetch(graph, MODEL, [photo])
    return rows["vector"][0].astype("int8") if len(rows) else None


def _embed(path: Path, progress: Progress) -> NDArray[np.int8]:
    from petrilens.vision.siglip.encoder import ImageEncoder
    from petrilens.xmp.orientation import read_upright

    pixels = read_upright(path).pixels
    return ImageEncoder(progress).embed(pixels).vector


FILTER = Filter("like", lambda value, _: Like(value))
