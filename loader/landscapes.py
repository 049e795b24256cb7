"""Small generated landscapes with masks, on which the classic setting can be shown at work."""

from pathlib import Path
from types import MappingProxyType

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter

from petrilens.vision.regions.descriptors import Doubles
from petrilens.vision.sight import Pixels

WIDTH, HEIGHT = 160, 120

TEXTURES = MappingProxyType(
    {
        "sky": ((110, 165, 230), 3),
        "cloud": ((235, 235, 240), 6),
        "mountain": ((125, 110, 105), 20),
        "tree": ((30, 85, 40), 30),
        "grass": ((115, 175, 65), 16),
        "water": ((40, 95, 160), 10),
        "sand": ((220, 195, 140), 8),
    }
)
"""Each class's usual colour, and how rough its texture is."""

CLASSES = tuple(TEXTURES)


def generate_landscapes(folder: Path, count: int, seed: int) -> None:
    """Write a dataset of `count` landscapes: images/, masks/ and classes.txt."""
    rng = np.random.default_rng(seed)
    for part in ("images", "masks"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    (folder / "classes.txt").write_text("\n".join(CLASSES) + "\n", encoding="utf-8")
    for number in range(count):
        mask, name = _compose(rng), f"landscape-{number:03}.png"
        Image.fromarray(mask).save(folder / "masks" / name)
        Image.fromarray(_paint(mask, rng)).save(folder / "images" / name, compress_level=1)


def _compose(rng: np.random.Generator) -> Pixels:
    """A mask (HEIGHT, WIDTH) of a coast, a lakeside or a meadow, laid from back to front."""
    y, x = np.mgrid[:HEIGHT, :WIDTH] / np.array([HEIGHT, WIDTH])[:, None, None]
    mask = np.full((HEIGHT, WIDTH), CLASSES.index("sky"), dtype=np.uint8)

    def below(name: str, line: float, swell: float) -> None:
        wave = np.sin(rng.uniform(4, 11) * x + rng.uniform(0, 2 * np.pi))
        mask[y > line + swell * wave] = CLASSES.index(name)

    def blob(name: str, level: float, width: float, height: float) -> None:
        distance = np.hypot((x - rng.uniform(0.2, 0.8)) / width, (y - level) / height)
        mask[distance < rng.uniform(0.9, 1.3)] = CLASSES.index(name)

    horizon = rng.uniform(0.45, 0.6)
    if rng.random() < 0.6:
        blob("cloud", rng.uniform(0.1, 0.18), 0.2, 0.08)
    if rng.random() < 0.6:
        below("mountain", horizon - 0.15, 0.07)
    ground = (("water", "sand"), ("water", "grass"), ("grass",))[rng.integers(3)]
    for step, name in enumerate(ground):
        below(name, horizon + 0.22 * step, 0.0 if name == "water" else 0.03)
    if "grass" in ground and rng.random() < 0.7:
        blob("tree", horizon + 0.15, 0.09, 0.18)
    return mask


def _paint(mask: Pixels, rng: np.random.Generator) -> Pixels:
    """The pixels (HEIGHT, WIDTH, 3) for a mask. No two have the same colours or light."""
    colours: Doubles = np.array([colour for colour, _ in TEXTURES.values()], dtype=np.float64)
    colours = (colours + rng.normal(0, 7, colours.shape)) * rng.uniform(0.85, 1.05)
    roughness = np.array([roughness for _, roughness in TEXTURES.values()])
    grain = 2 * gaussian_filter(rng.normal(size=mask.shape), 0.7) * roughness[mask]
    return np.asarray((colours[mask] + grain[..., None]).clip(0, 255), dtype=np.uint8)
