"""What `Library` returns. The field names are the keys that `--json` prints."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from petrilens.inference.findings import Step

MIN_TRUTH = 0.5
"""The cut-off from which people see annotations. Weaker ones are stored for ranking."""


@dataclass(frozen=True, slots=True)
class Skipped:
    """A file or folder that may hold a photo and was not read."""

    path: Path
    reason: str


@dataclass(frozen=True)
class Annotated:
    """What became of each file: a source ran on those `added`, and none on those `unchanged`.

    `moved` counts those of the unchanged that lie at a new path. `forgotten` were left out on
    purpose, and `missing` files are no longer there.
    """

    added: int
    unchanged: int
    skipped: tuple[Skipped, ...] = ()
    moved: int = 0
    forgotten: int = 0
    missing: int = 0


@dataclass(frozen=True)
class Inferred:
    """How many photos were reasoned about, and on how many that changed something."""

    photos: int
    changed: int


@dataclass(frozen=True)
class ShownAnnotation:
    """`region` is the index of the region on its best path, if one is."""

    concept: str
    truth: float
    kind: str
    source: str
    region: int | None = None


@dataclass(frozen=True)
class ShownRegion:
    """A region's class, and its `box` as x0, y0, x1, y1 in 0..1."""

    concept: str | None
    truth: float
    box: tuple[float, float, float, float]


@dataclass(frozen=True)
class ShownObject:
    """One thing that the detector found, and its `box` as x0, y0, x1, y1 in 0..1."""

    concept: str
    truth: float
    box: tuple[float, float, float, float]


@dataclass(frozen=True)
class ShownFace:
    """A named face, and its `box` as x0, y0, x1, y1 in 0..1."""

    name: str
    box: tuple[float, float, float, float]


@dataclass(frozen=True)
class Photo:
    """A photo with its annotations, best first, and what its files say of it.

    `path` is one that exists, if any does. `type` is photo, video or raw, and a video has a
    `duration` in seconds. `caption` is the title where there is no other. `position` is latitude
    and longitude. `rating` is 1 to 5, or -1 for a rejected photo.
    """

    id: str
    path: Path
    paths: tuple[Path, ...]
    width: int
    height: int
    taken: datetime | None
    missing: bool
    setting: str
    annotations: tuple[ShownAnnotation, ...]
    regions: tuple[ShownRegion, ...]
    confirmed: tuple[str, ...]
    rejected: tuple[str, ...]
    objects: tuple[ShownObject, ...] = ()
    type: str = "photo"
    duration: float | None = None
    keywords: tuple[str, ...] = ()
    people: tuple[str, ...] = ()
    faces: tuple[ShownFace, ...] = ()
    title: str | None = None
    caption: str | None = None
    location: str | None = None
    position: tuple[float, float] | None = None
    camera: str | None = None
    lens: str | None = None
    rating: int | None = None


@dataclass(frozen=True)
class Duplicates:
    """Files that hold the same picture, the best copy first, and the photo's id for each."""

    paths: tuple[Path, ...]
    ids: tuple[str, ...]


@dataclass(frozen=True)
class ExplainedPart:
    """One of the parts of a query that must all hold, and its truth for the photo."""

    query: str
    truth: float


@dataclass(frozen=True)
class Explained:
    """The firings behind a query's truth, from the knowledge as it is now.

    `concept` is the query as it was read, and `sentence` says which of its `parts` held.
    `missing` says what held the concept back. `stored_truth` is what a search finds; `stale` says
    that it differs, because the knowledge was edited by hand and `infer` has not run since.
    """

    concept: str
    truth: float
    steps: tuple[Step, ...]
    missing: tuple[str, ...]
    stored_truth: float
    stale: bool
    sentence: str = ""
    parts: tuple[ExplainedPart, ...] = ()


@dataclass(frozen=True)
class PhotoId:
    """Names a photo by its id wherever a path is taken."""

    id: str


type PhotoRef = str | Path | PhotoId


@dataclass(frozen=True)
class Example:
    """The part of a photo that shows a concept: a `box` as x0, y0, x1, y1 in 0..1."""

    photo: PhotoRef
    box: tuple[float, float, float, float]


@dataclass(frozen=True)
class Changed:
    """A change that was made or taken back.

    `added`, `changed` and `removed` count pieces of knowledge, `photos` the photos on which the
    user's word changed, and `reinferred` those whose annotations changed as a result. `gained`
    and `lost` are the ids of the other photos that crossed the cut-off for the concept. `undo`
    takes the `id`.
    """

    action: str
    concept: str | None
    added: int
    changed: int
    removed: int
    photos: int
    reinferred: int
    id: str
    gained: tuple[str, ...]
    lost: tuple[str, ...]


@dataclass(frozen=True)
class Loaded:
    """A training set that came or went, and the concepts that came or went with it."""

    name: str
    setting: str
    photos: int
    concepts: tuple[str, ...]
    reinferred: int


@dataclass(frozen=True)
class ConceptSummary:
    """A concept, what it `is_a`, and how many photos have it from the cut-off.

    `query` is the text of a saved search: a concept that the user defined by one query.
    """

    name: str
    kind: str
    synonyms: tuple[str, ...]
    parents: tuple[str, ...]
    origin: str
    photos: int
    query: str | None = None


@dataclass(frozen=True)
class Missing:
    """A photo that no file holds any more, with the number of its corrections."""

    id: str
    path: Path
    corrections: int


@dataclass(frozen=True)
class Activity:
    """Where a running `annotate` stands."""

    task: str
    done: int
    total: int | None


@dataclass(frozen=True)
class Status:
    """What a library holds. `offline` counts the `missing` photos whose drive or folder is away.

    `dormant` counts, for each deleted concept, the corrections that wait for it. `lacking`
    counts, by a source's id, the photos whose record of it is missing or out of date.
    """

    photos: int
    missing: int
    offline: int
    lacking: Mapping[str, int]
    concepts: int
    corrections: int
    dormant: Mapping[str, int]
    trainings: tuple[str, ...]
    exclude: tuple[str, ...]
    library: Path
    server: str
    format: int
