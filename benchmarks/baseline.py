"""What a user would assemble from the same checkpoints: a full decode and each model in fp32."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image

from petrilens.parallel.threads import cores
from petrilens.progress import silent
from petrilens.vision.building import read_weights
from petrilens.vision.detr.build import build_detector
from petrilens.vision.detr.inputs import model_inputs
from petrilens.vision.runtime import Session
from petrilens.vision.siglip.checkpoint import SIGLIP, WEIGHTS
from petrilens.vision.siglip.tokens import LAYERS, patch_rows
from petrilens.vision.siglip.towers import Tower

TRIAL_PHOTOS = 10


class Baseline:
    """The image tower and the detector, with the same fused operators as petrilens.

    It stores nothing.
    """

    def __init__(self) -> None:
        tower = Tower(read_weights(SIGLIP.fetch(WEIGHTS, silent), "vision_model."))
        photo, _ = tower.pooled_head(tower.layers(tower.embed_patches("tokens"), range(LAYERS)))
        self._tower = tower.model({"tokens": 3}, {"out": photo})
        self._detector = build_detector(silent, int8=False)

    def rate(self, photos: Sequence[Path], *, quick: bool) -> float:
        """Photos a second, by one worker with all threads or one a core, whichever is faster.

        With `quick` it leaves the detector out.
        """
        workers = max({1, cores()}, key=lambda n: self._rate(photos[:TRIAL_PHOTOS], n, quick))
        return self._rate(photos, workers, quick)

    def _rate(self, photos: Sequence[Path], workers: int, quick: bool) -> float:
        tower = Session(self._tower, threads=cores() // workers)
        detector = None if quick else Session(self._detector, threads=cores() // workers)

        def see(photo: Path) -> None:
            with Image.open(photo) as image:
                pixels = np.asarray(image.convert("RGB"))
            tower(tokens=patch_rows(pixels))
            if detector:
                detector(**model_inputs(pixels))

        see(photos[0])
        start = time.perf_counter()
        with ThreadPoolExecutor(workers) as pool:
            list(pool.map(see, photos))
        return len(photos) / (time.perf_counter() - start)
