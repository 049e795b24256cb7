"""The photo records that an export is given, and the report that it returns."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated

from petrilens.inference.findings import RegionClass
from petrilens.results import ShownObject, Skipped
from petrilens.vision.sight import Floats, Pixels

MISSING = "the photo is missing: connect its drive, or annotate the folder that it moved to"

Target = Annotated[Path, "Where to write."]


@dataclass(frozen=True)
class ExportedAnnotation:
    """One concept in one photo.

    `ancestors` is one `is_a` chain from the most general concept down to the concept's parent.
    """

    concept: str
    truth: float
    kind: str
    source: str
    ancestors: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class ExportedPhoto:
    """One photo, with the annotations that reach the export's cut-off, best first.

    `paths` are its copies, the first being one that exists if any does. `labels` (GRID, GRID) holds
    indices into `regions`. `region_truths` gives, for the names of any classes, the truth of each
    in each region, as (regions, classes). Only COCO and masks need those three.

    `exported` are the case-folded words that were written as its keywords before. An export that
    writes keywords gives the new ones to `remember`, so that they never come back as the user's.
    """

    paths: tuple[Path, ...]
    width: int
    height: int
    taken: datetime | None = None
    annotations: tuple[ExportedAnnotation, ...] = ()
    labels: Pixels | None = None
    regions: tuple[RegionClass, ...] = ()
    region_truths: Callable[[Sequence[str]], Floats] | None = None
    exported: Set[str] = frozenset()
    remember: Callable[[Set[str]], None] = lambda _: None
    objects: tuple[ShownObject, ...] = ()


@dataclass(frozen=True)
class ExportReport:
    """How many photos an export wrote, the files that it made or changed, and what it left out."""

    photos: int
    written: tuple[Path, ...] = ()
    unchanged: int = 0
    skipped: tuple[Skipped, ...] = ()
