"""The fitted numbers of few-shot recognition, which `benchmarks/calibrate_examples.py` remakes."""

from dataclasses import asdict, dataclass, fields
from functools import cache
from importlib.resources import files
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from petrilens.inference.recognisers.calibration import Calibrator
from petrilens.vision.sight import Floats, unit

FILE = files("petrilens.inference.recognisers.examples") / "fitted.npz"


@dataclass(frozen=True, eq=False)
class Whitening:
    """Centres embeddings, and shrinks the (rank, dimensions) `directions` in which most differ.

    What is left of a cosine is what two photos share and others lack. Only one in twenty pairs
    of different animals of one species reaches the cosine `same`.
    """

    centre: Floats
    directions: Floats
    shrinkage: Floats
    same: Floats

    def __call__(self, vectors: NDArray[np.generic]) -> Floats:
        centred = unit(vectors) - self.centre
        return unit(centred - (centred @ self.directions.T * self.shrinkage) @ self.directions)


@dataclass(frozen=True, eq=False)
class FewShot:
    """The spaces of whole photos and of boxes, and the calibrator for examples of each kind."""

    photos: Whitening
    boxes: Whitening
    by_photo: Calibrator
    by_box: Calibrator

    def arrays(self) -> dict[str, Any]:
        """The contents of the file."""
        return {
            f"{part}.{name}": np.asarray(array, np.float16 if name == "directions" else np.float32)
            for part, arrays in asdict(self).items()
            for name, array in arrays.items()
        }

    @classmethod
    def from_arrays(cls, arrays: Any) -> Self:
        kinds: list[Any] = [Whitening, Whitening, Calibrator, Calibrator]
        return cls(
            *(
                kind(*(arrays[f"{part.name}.{f.name}"].astype(np.float32) for f in fields(kind)))
                for part, kind in zip(fields(cls), kinds, strict=True)
            )
        )


@cache
def shipped_few_shot() -> FewShot:
    """The numbers that come with petrilens."""
    with FILE.open("rb") as file, np.load(file) as arrays:
        return FewShot.from_arrays(arrays)
