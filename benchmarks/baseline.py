"""What embedding search does for each photo: decode it whole, resize it, run the fp32 tower."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image

from petrilens.parallel.threads import cores
from petrilens.progress import silent
from petrilens.vision.building import read_weights
from petrilens.vision.runtime import Session
from petrilens.vision.siglip.checkpoint import SIGLIP, WEIGHTS
from petrilens.vision.siglip.tokens import LAYERS, patch_rows
from petrilens.vision.siglip.towers import Tower

TRIAL_PHOTOS = 20


class Baseline:
    """The fp32 image tower, with the same fused operators as petrilens. It stores nothing."""

    def __init__(self) -> None:
        tower = Tower(read_weights(SIGLIP.fetch(WEIGHTS, silent), "vision_model."))
        photo, _ = tower.pooled_head(tower.layers(tower.embed_patches("tokens"), range(LAYERS)))
        self._graph = tower.model({"tokens": 3}, {"out": photo})

    def rate(self, photos: Sequence[Path]) -> float:
        """Photos a second, by one worker with all threads or one a core, whichever is faster."""
        workers = max({1, cores()}, key=lambda count: self._rate(photos[:TRIAL_PHOTOS], count))
        return self._rate(photos, workers)

    def _rate(self, photos: Sequence[Path], workers: int) -> float:
        session = Session(self._graph, threads=cores() // workers)

        def embed(photo: Path) -> None:
            with Image.open(photo) as image:
                session(tokens=patch_rows(np.asarray(image.convert("RGB"))))

        embed(photos[0])
        start = time.perf_counter()
        with ThreadPoolExecutor(workers) as pool:
            list(pool.map(embed, photos))
        return len(photos) / (time.perf_counter() - start)
