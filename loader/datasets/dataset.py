"""`Dataset`: what the reader of every format returns."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

VOID = -1

type Mask = NDArray[np.int16]
"""(height, width): each pixel's index in `Dataset.classes`, or VOID, over the upright photo."""


@dataclass(frozen=True)
class Sample:
    """One labelled photo. `mask` reads its mask on demand, and can be pickled.

    `words` are the classes that it is labelled with as a whole; with a mask, those in the mask.
    """

    path: Path
    words: frozenset[str]
    mask: Callable[[], Mask] | None = None

    @property
    def name(self) -> str:
        return str(self.path)


@dataclass(frozen=True, eq=False)
class DescribedPhoto:
    """A photo known only by its regions: their `descriptors` (regions, 16) and their classes."""

    name: str
    descriptors: NDArray[np.float32]
    classes: tuple[str, ...]

    @property
    def words(self) -> frozenset[str]:
        return frozenset(self.classes)


type LabelledPhoto = Sample | DescribedPhoto


@dataclass(frozen=True)
class Dataset:
    """Labelled photos, or ready-made regions. `classes` never holds void.

    `partial` says that only objects are outlined, so a VOID pixel is none of the classes, where
    otherwise it is merely unknown. `notes` tell the user what was left out, and why.
    """

    name: str
    layout: str
    classes: tuple[str, ...]
    samples: tuple[Sample, ...] = ()
    described: tuple[DescribedPhoto, ...] = ()
    partial: bool = False
    notes: tuple[str, ...] = ()

    @property
    def has_masks(self) -> bool:
        return any(sample.mask is not None for sample in self.samples)

    @property
    def photos(self) -> tuple[LabelledPhoto, ...]:
        return (*self.samples, *self.described)
