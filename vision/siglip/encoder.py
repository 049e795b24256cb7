"""The image tower: one forward pass gives a vector for the photo and one for each patch."""

import numpy as np
from numpy.typing import NDArray

from petrilens.progress import Progress, silent
from petrilens.vision.once import Once
from petrilens.vision.parts import crop, part_boxes
from petrilens.vision.runtime import load_graphs
from petrilens.vision.sight import SIDE, Floats, PatchEmbeddings, PhotoEmbeddings, Pixels, unit
from petrilens.vision.siglip.checkpoint import built_folder
from petrilens.vision.siglip.compression import RANK, compressed
from petrilens.vision.siglip.tokens import STAGES, merge, model_pixels, patch_rows

SMOOTHING_SCALE = 7.0
"""How fast one patch's weight in another's vector falls with the difference of their tokens."""

REACH = 3.0
"""How fast it falls with their distance: a standard deviation, in patches."""

PART_RATIO = 1.15
MIN_PART_RANK = 10

_ROWS, _COLUMNS = np.divmod(np.arange(SIDE * SIDE, dtype=np.float32), SIDE)
_NEARNESS = -((_ROWS[:, None] - _ROWS) ** 2 + (_COLUMNS[:, None] - _COLUMNS) ** 2) / (2 * REACH**2)


class ImageEncoder:
    """Fetches and builds the model on first use. Thread-safe; a call uses one core."""

    def __init__(self, progress: Progress = silent) -> None:
        def build(int8: bool) -> list[bytes]:
            from petrilens.vision.siglip.build import build_image_stages

            return build_image_stages(progress, int8)

        paths = [built_folder() / f"image-{index}.onnx" for index in range(len(STAGES))]
        self._stages = load_graphs(paths, build)

    def embed_parts(self, pixels: Pixels) -> PhotoEmbeddings:
        """The embeddings of a photo. A long image is seen in nearly square parts."""
        height, width = pixels.shape[:2]
        boxes = part_boxes(width, height, PART_RATIO)
        rank = max(RANK // len(boxes), MIN_PART_RANK)
        parts = tuple(self.embed(crop(pixels, box), rank) for box in boxes)
        return PhotoEmbeddings(parts, across=width > height)

    def embed(self, pixels: Pixels, rank: int = RANK) -> PatchEmbeddings:
        """The embeddings of (height, width, 3) sRGB pixels, from one forward pass."""
        pixels = model_pixels(pixels)
        return compressed(pixels, *self.forward(pixels), rank)

    def forward(self, pixels: Pixels) -> tuple[Floats, Floats]:
        """The photo's vector, and the (SIDE², dimensions) vectors of its patches."""
        owners = np.arange(SIDE * SIDE)
        result = self._stages[0](tokens=patch_rows(pixels))
        entering = []
        for stage, (_, count) in zip(self._stages[1:], STAGES[1:], strict=True):
            entering.append((result["out"][0], owners))
            tokens, owners = merge(result["out"][0], owners, count)
            # A merged token draws the attention of all the patches that it stands for.
            weight = np.log(np.bincount(owners), dtype=np.float32).reshape(1, 1, 1, -1)
            extra = {"pool_bias": weight} if stage is self._stages[-1] else {}
            result = stage(tokens=tokens[None], bias=weight.repeat(len(tokens), axis=2), **extra)
        similarity = (_similarity(*entering[0]) + _similarity(*entering[-1])) / 2
        patches = _smooth(unit(result["out"][0])[owners], similarity)
        return result["photo"][0, 0], patches


shared_encoder = Once(ImageEncoder)
"""The process's one encoder."""


def _similarity(tokens: Floats, owners: NDArray[np.intp]) -> Floats:
    """(patches, patches): the cosine between each two."""
    directions = unit(tokens)
    return np.asarray((directions @ directions.T)[owners][:, owners])


def _smooth(patches: Floats, similarity: Floats) -> Floats:
    """(patches, dimensions): each patch averaged with near ones that the middle layers found alike.

    The last layers use plain patches as scratch space for the whole photo, which makes single
    vectors noisy. The middle layers still describe what lies at the patch.
    """
    weights = np.exp(SMOOTHING_SCALE * (similarity - 1) + _NEARNESS)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True) @ patches)
