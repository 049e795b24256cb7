"""Keeps the models' outputs on disk, so that benchmarks of quality can be run again quickly."""

import hashlib
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import numpy as np

from petrilens.vision.detr.detector import Detector
from petrilens.vision.sight import PatchEmbeddings, Pixels
from petrilens.vision.siglip.compression import RANK
from petrilens.vision.siglip.encoder import ImageEncoder
from petrilens.vision.siglip.tokens import model_pixels


def remembered(
    folder: Path, pixels: Pixels, compute: Callable[[], Sequence[np.ndarray]]
) -> Sequence[np.ndarray]:
    """The arrays that are kept in `folder` for these pixels, or else those that it computes."""
    file = folder / f"{hashlib.sha256(pixels.tobytes()).hexdigest()[:32]}.npz"
    if not file.exists():
        folder.mkdir(parents=True, exist_ok=True)
        draft = file.with_stem(f"draft-{os.getpid()}-{threading.get_ident()}")
        np.savez(draft, *compute())
        draft.replace(file)
    with np.load(file) as arrays:
        return list(arrays.values())


@contextmanager
def cached_models(folder: Path) -> Iterator[None]:
    """Within it, each model sees any pixels only once. Empty the folder when a model changes."""
    embed, queries = ImageEncoder.embed, Detector.queries

    def cached_embed(encoder: ImageEncoder, pixels: Pixels, rank: int = RANK) -> PatchEmbeddings:
        def compute() -> list[np.ndarray]:
            return list(vars(embed(encoder, pixels, rank)).values())

        return PatchEmbeddings(
            *remembered(folder / f"siglip-{rank}", model_pixels(pixels), compute)
        )

    def cached_queries(detector: Detector, pixels: Pixels) -> Sequence[np.ndarray]:
        return remembered(folder / "detr", pixels, lambda: queries(detector, pixels))

    with (
        patch.object(ImageEncoder, "embed", cached_embed),
        patch.object(Detector, "queries", cached_queries),
    ):
        yield
