"""What inference is told about a photo, and what it concludes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal

type Box = tuple[float, float, float, float]
"""x0, y0, x1, y1 in 0..1."""

type Corrections = Mapping[str, bool]
"""The user's word on one photo: each concept confirmed (True) or rejected (False)."""


@dataclass(frozen=True)
class Example:
    """A photo's int8 embedding, with the user's word that a concept `holds` in it or does not.

    `token` is what the photo had without any examples. It teaches the photos whose cosine to it is
    at least `reach`. `box` is the packed part that shows the concept, if one was named.
    """

    vector: bytes
    holds: bool
    token: float
    reach: float
    box: bytes | None = None


type Examples = Sequence[Example]


@dataclass(frozen=True)
class Extent:
    """Where a concept lies in a photo: its centroid, and the box around all of it, in 0..1.

    `objects` holds the box of each of its objects, if it has several.
    """

    x: float
    y: float
    box: Box
    objects: tuple[Box, ...] = ()

    def hundredths(self) -> list[int]:
        """The numbers as they are stored, and as `cypher.spatial` reads them."""
        numbers = chain((self.x, self.y), self.box, *self.objects)
        return [round(100 * float(number)) for number in numbers]


@dataclass(frozen=True)
class Annotation:
    """One concept in one photo.

    `region` is the region on its best path. It and `extent` are None where the concept holds for
    the photo as a whole. `counts` holds the truth of there being two of it, three, and so on.
    """

    concept: str
    truth: float
    source: Literal["inferred", "user", "file"] = "inferred"
    region: int | None = None
    extent: Extent | None = None
    counts: tuple[float, ...] = ()


@dataclass(frozen=True)
class RegionClass:
    """The class that a region's sum Z picks, and its token."""

    concept: str
    truth: float


@dataclass(frozen=True)
class FoundObject:
    """One thing that the detector found, by the concept that the embeddings agree to."""

    concept: str
    truth: float
    box: Box


@dataclass(frozen=True)
class ObjectRelation:
    """A spatial word between two of a photo's objects, which are given by their indices."""

    subject: int
    word: str
    object: int
    truth: float


@dataclass(frozen=True)
class Annotations:
    """All that is concluded of one photo. Annotations, down to λ, and objects come best first."""

    annotations: tuple[Annotation, ...]
    regions: tuple[RegionClass, ...]
    objects: tuple[FoundObject, ...] = ()
    relations: tuple[ObjectRelation, ...] = ()


@dataclass(frozen=True)
class Step:
    """One firing. Its `truth` is the `conjunction` of `tokens` times f, its `weight`.

    A first step brings evidence into the net. Its input is no concept but a region, the whole
    photo, the file, the user or an object with its `box`. Its token is the calibrated evidence.
    """

    inputs: tuple[str, ...]
    relation: str
    output: str
    truth: float
    tokens: tuple[float, ...]
    weight: float
    region: int | None = None
    box: Box | None = None
    conjunction: str = "least"


@dataclass(frozen=True)
class Explanation:
    """The firings that give a query its truth, in order; `missing` says what held it back.

    `parts` holds the truth of each of the queries that must all hold.
    """

    concept: str
    truth: float
    steps: tuple[Step, ...]
    missing: tuple[str, ...] = ()
    parts: tuple[float, ...] = ()
