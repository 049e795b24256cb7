"""The image tower: one forward pass gives a vector for the photo and one for each patch."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from petrilens.progress import Progress, silent
from petrilens.vision.checkpoint import MODEL as MODEL
from petrilens.vision.checkpoint import built
from petrilens.vision.runtime import Session
from petrilens.vision.sight import Floats, Pixels, quantise, unit
from petrilens.vision.tokens import SIDE, STAGES, merge, model_pixels, patch_rows


@dataclass(frozen=True, eq=False)
class Glance:
    """One look at a photo, before any knowledge is applied."""

    pixels: Pixels
    vector: NDArray[np.int8]
    patches: NDArray[np.int8]
    likeness: NDArray[np.float16]


class ImageEncoder:
    """Fetches and builds the model on first use. Thread-safe; a call uses one core."""

    def __init__(self, progress: Progress = silent) -> None:
        def build() -> None:
            from petrilens.vision.building import build_image_stages

            build_image_stages(progress)

        folder = built(f"image-{len(STAGES) - 1}.onnx", build).parent
        self._stages = [Session(folder / f"image-{index}.onnx") for index in range(len(STAGES))]

    def glance(self, pixels: Pixels) -> Glance:
        pixels = model_pixels(pixels)
        owners = np.arange(SIDE * SIDE)
        result = self._stages[0](tokens=patch_rows(pixels))
        likeness = []
        for stage, (_, count) in zip(self._stages[1:], STAGES[1:], strict=True):
            likeness.append(_likeness(result["out"][0], owners))
            tokens, owners = merge(result["out"][0], owners, count)
            # A merged token draws the attention of all the patches that it stands for.
            weight = np.log(np.bincount(owners), dtype=np.float32).reshape(1, 1, 1, -1)
            extra = {"pool_bias": weight} if stage is self._stages[-1] else {}
            result = stage(tokens=tokens[None], bias=weight.repeat(len(tokens), axis=2), **extra)
        return Glance(pixels, quantise(result["photo"][0, 0]), quantise(result["out"][0])[owners],
            np.array(likeness)[[0, 2]].astype(np.float16))


def _likeness(tokens: Floats, owners: NDArray[np.intp]) -> Floats:
    directions = unit(tokens)
    return np.asarray((directions @ directions.T)[owners][:, owners])
