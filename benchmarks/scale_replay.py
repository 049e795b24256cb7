"""A large library from a few hundred real photos: their stored regions, replayed with variation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from PIL import Image
from threadpoolctl import threadpool_limits

from petrilens.committing import Committer
from petrilens.identity import path_to_text, photo_id, pixel_id
from petrilens.kb.store import photos
from petrilens.kb.store.files import File
from petrilens.kb.store.photos import NewPhoto
from petrilens.reasoning import Rereader
from petrilens.stored import pack_sight, region_shapes, unpack_sight
from petrilens.vision.sight import DESCRIPTORS, Sight, quantise, unit
from petrilens.workspace import Workspace

SOURCES = ("animals", "siftflow/train/images", "corel5k/train/images")
VARIATION = 0.3
"""Each vector moves by this share of the difference between two other real vectors."""

_FILES_A_FOLDER = 500
_FIRST_TAKEN = datetime(2010, 1, 1)


def real_photos(data: Path, count: int) -> list[Path]:
    """An even spread over each source."""
    chosen = []
    for source in SOURCES:
        paths = sorted((data / source).rglob("*.jp*g"))
        spread = np.linspace(0, len(paths) - 1, count // len(SOURCES), dtype=int)
        chosen += [paths[index] for index in spread]
    return chosen


def stored_sights(workspace: Workspace, paths: Sequence[Path]) -> list[Sight]:
    ids = list(map(photo_id, paths))
    stored = workspace.graph.transact(lambda tx: photos.read_photos(tx, ids))
    return [unpack_sight(photo.sight) for photo in stored]


def replay(workspace: Workspace, sights: Sequence[Sight], folder: Path, numbers: range) -> None:
    """Commit a photo for each number, as `annotate` does with what the model saw."""
    with threadpool_limits(1), Committer(Rereader(workspace, appearance=True)) as committer:
        for number, sight in zip(numbers, variations(sights, numbers), strict=True):
            path = _tiny_file(folder, number)
            status, photo = path.stat(), photo_id(path)
            taken = (_FIRST_TAKEN + timedelta(hours=number)).isoformat()
            seen = (pack_sight(sight), region_shapes(sight))
            committer.add(
                [File(path_to_text(path), photo, status.st_size, status.st_mtime_ns, 0, ())],
                NewPhoto(photo, pixel_id(path), 4032, 3024, taken, *seen),
            )


def variations(sights: Sequence[Sight], numbers: range) -> Iterator[Sight]:
    """Half of them are mirrored."""
    random = np.random.default_rng(numbers.start)
    wholes = unit(np.array([sight.vectors[0] for sight in sights]))
    regions = unit(np.concatenate([sight.vectors[1:] for sight in sights]))
    for number in numbers:
        sight = sights[number % len(sights)]
        others = [
            random.choice(wholes, (2, 1)),
            random.choice(regions, (2, len(sight.vectors) - 1)),
        ]
        towards, away = np.hstack(others)
        vectors = quantise(unit(sight.vectors) + VARIATION * (towards - away))
        yield replace(_mirrored(sight) if random.random() < 0.5 else sight, vectors=vectors)


def _mirrored(sight: Sight) -> Sight:
    descriptors, x = sight.descriptors.copy(), DESCRIPTORS.index("x")
    descriptors[:, x] = 1 - descriptors[:, x]
    return replace(sight, labels=sight.labels[:, ::-1], descriptors=descriptors)


def tiny_path(folder: Path, number: int) -> Path:
    return folder / f"{number // _FILES_A_FOLDER:04}" / f"IMG_{number:07}.png"


def _tiny_file(folder: Path, number: int) -> Path:
    """A PNG whose pixels spell its number, so that no two are the same photo."""
    path = tiny_path(folder, number)
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.frombytes("L", (4, 4), number.to_bytes(16)).save(path)
    return path
