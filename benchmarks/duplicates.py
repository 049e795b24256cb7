"""`duplicates`: the copies that it finds, and the bursts and other photos that it mistakes."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from figures import Figure, main
from PIL import Image

from petrilens.duplicates.comparison import same_pairs
from petrilens.sources.contract import PhotoFile
from petrilens.sources.thumbnails import Thumbnail

TEST_SETS = ("animals", "msrc21/test/images", "siftflow/test/images")
"""The thresholds were set on the everyday photos."""


def run(data: Path, sets: Sequence[str] = TEST_SETS) -> Iterator[Figure]:
    photos = [path for name in sets for path in sorted((data / name).rglob("*.jp*g"))]
    random = np.random.default_rng(0)
    with tempfile.TemporaryDirectory(prefix="petrilens-") as folder:
        rows = [
            _thumbnail(path)
            for photo in photos
            for path in (photo, *_variants(photo, Path(folder), random))
        ]
    pairs = same_pairs(np.array(rows))
    (first, first_kind), (second, second_kind) = (np.divmod(side, 3) for side in pairs.T)
    is_copy = (first == second) & (first_kind == 0) & (second_kind == 1)
    is_burst = (first == second) & (second_kind == 2)
    others = {(a, b) for a, b in zip(first.tolist(), second.tolist(), strict=True) if a != b}
    wrong = {*first[is_burst], *(a for a, b in others if not _is_twice(photos[a], photos[b]))}
    yield Figure(
        f"Of {len(photos):,} resized and recompressed copies: found",
        is_copy.sum() / len(photos),
        0.95,
    )
    yield Figure("Frames of a burst that are taken for copies", len(set(first[is_burst])))
    yield Figure(
        "Pairs that the datasets hold twice",
        sum(_is_twice(photos[a], photos[b]) for a, b in others),
    )
    yield Figure("Share of the groups that are wrong", len(wrong) / len(set(first)), most=0.01)


def _variants(photo: Path, folder: Path, random: np.random.Generator) -> Iterator[Path]:
    """Yield a copy, then the next frame of a burst. Neither has a date or a colour profile.

    In the frame the camera has moved by 1 to 3% of the side, or a fifth of the picture by 2 to 5%.
    """
    image = Image.fromarray(np.asarray(Image.open(photo).convert("RGB")))
    size = np.array(image.size)
    copy = image.resize(
        tuple((size * random.choice([1, 0.75, 0.5, 0.33])).round().astype(int)),
        Image.Resampling(random.choice([1, 2, 3])),
    )
    copy.save(
        path := folder / f"copy.{random.choice(['jpg', 'jpg', 'webp'])}",
        quality=int(random.integers(50, 96)),
    )
    yield path
    direction = np.exp(2j * np.pi * random.random())
    step = np.array([direction.real, direction.imag]) * size
    if random.random() < 0.5:
        image = image.transform(
            image.size, Image.Transform.AFFINE, _shift(step * random.uniform(0.01, 0.03))
        )
        edges = np.asarray(image).any(axis=2, keepdims=True)
        image = Image.fromarray(np.where(edges, image, Image.open(photo).convert("RGB")))
    else:
        corner = (size * random.uniform(0.3, 0.5, 2)).astype(int)
        subject = image.crop(tuple(np.hstack([corner, corner + size // 5]).tolist()))
        image.paste(
            subject, tuple((corner + step * random.uniform(0.02, 0.05)).round().astype(int))
        )
    image.save(path := folder / "burst.jpg", quality=92)
    yield path


def _shift(offset: np.ndarray) -> tuple[float, ...]:
    return 1, 0, offset[0], 0, 1, offset[1]


def _thumbnail(path: Path) -> np.ndarray:
    return np.frombuffer(Thumbnail().extract(PhotoFile(path)), np.uint8)


def _is_twice(first: Path, second: Path) -> bool:
    """Whether two files of the datasets are one picture, judged at 128 × 128."""
    a, b = (np.ravel(Image.open(path).convert("L").resize((128, 128))) for path in (first, second))
    return bool(np.corrcoef(a, b)[0, 1] > 0.99)


if __name__ == "__main__":
    main(run, __doc__)
