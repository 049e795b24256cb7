"""A photo as the detector takes it."""

import numpy as np
from PIL import Image

from petrilens.vision.sight import Floats, Pixels

STRIDE = 32
"""The backbone gives one token for a square of this many pixels."""

TOKENS = 192
"""Every photo is resized to about this many, such as 512 × 384 pixels, and keeps its shape."""

_WAVELENGTHS = 10000 ** (np.arange(64) / 64)


def model_inputs(pixels: Pixels) -> dict[str, Floats]:
    """`pixels` of (1, 3, height, width) in 0..255, and `positions` of (1, tokens, 256)."""
    scale = (TOKENS / (pixels.shape[0] * pixels.shape[1])) ** 0.5
    rows, columns = (min(max(round(side * scale), 1), TOKENS) for side in pixels.shape[:2])
    size = (columns * STRIDE, rows * STRIDE)
    resized = np.asarray(Image.fromarray(pixels).resize(size, Image.Resampling.BILINEAR))
    positions = np.hstack(
        [_waves(rows).repeat(columns, axis=0), np.tile(_waves(columns), (rows, 1))]
    )
    return {
        "pixels": resized.transpose(2, 0, 1)[None].astype(np.float32, order="C"),
        "positions": positions[None],
    }


def _waves(count: int) -> Floats:
    """(count, 128): the sine embedding of each position along one axis."""
    angles = (np.arange(1, count + 1) / count * 2 * np.pi)[:, None] / _WAVELENGTHS
    return np.stack([np.sin(angles), np.cos(angles)], axis=-1, dtype=np.float32).reshape(count, -1)
