"""The base of a filter whose truths come from the photos' vectors, and not from Cypher."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from petrilens.cypher.tree import Scored
from petrilens.kb.server.connection import Graph
from petrilens.progress import Progress

if TYPE_CHECKING:
    from petrilens.search.photo_vectors import PhotoVectors
    from petrilens.vision.sight import Floats


class VectorScored(Scored, ABC):
    """A term that scores the photos itself. A subclass is a frozen dataclass."""

    @abstractmethod
    def truths(self, photos: PhotoVectors, graph: Graph, progress: Progress) -> Floats:
        """The truth of each photo, as (photos,). It is called once a search, if there are any."""
