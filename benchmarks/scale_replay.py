"""A large library from a few hundred real photos: their stored regions, replayed with variation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from PIL import Image
from threadpoolctl import threadpool_limits

from petrilens.files.identity import path_to_text, photo_id, pixel_id
from petrilens.ingest.committer import Committer
from petrilens.ingest.triage import Plan
from petrilens.kb.store import photos
from petrilens.kb.store.files import File
from petrilens.reason.annotator import Annotator
from petrilens.sources.extraction import Extractor
from petrilens.sources.regions import stored_regions
from petrilens.vision.sight import DESCRIPTORS, RegionFeatures, quantise, unit
from petrilens.workspace import Workspace

SOURCES = ("animals", "siftflow/train/images", "corel5k/train/images")
VARIATION = 0.3
"""Each vector moves by this share of the difference between two other real vectors."""

_FILES_A_FOLDER = 500
_FIRST_TAKEN = datetime(2010, 1, 1)


def real_photos(data: Path, count: int) -> list[Path]:
    """About `count` photos, spread evenly over each dataset."""
    chosen = []
    for source in SOURCES:
        paths = sorted((data / source).rglob("*.jp*g"))
        spread = np.linspace(0, len(paths) - 1, count // len(SOURCES), dtype=int)
        chosen += [paths[index] for index in spread]
    return chosen


def stored_features(workspace: Workspace, paths: Sequence[Path]) -> list[RegionFeatures]:
    ids = list(map(photo_id, paths))
    stored = workspace.graph.transact(lambda tx: photos.read_photos(tx, ids))
    return [stored_regions(photo.records.properties) for photo in stored]


def replay(
    workspace: Workspace, photo_features: Sequence[RegionFeatures], folder: Path, numbers: range
) -> None:
    """Commit a photo for each number, as `annotate` does with what the model saw."""
    plan = Plan.of(workspace.sources, "default")
    extractor, versions = Extractor(plan.for_photos, plan.displaced), plan.for_files.versions()
    with threadpool_limits(1), Committer(Annotator(workspace, appearance=True)) as committer:
        for number, features in zip(numbers, variations(photo_features, numbers), strict=True):
            path = _tiny_file(folder, number)
            status, photo = path.stat(), photo_id(path)
            taken = (_FIRST_TAKEN + timedelta(hours=number)).isoformat()
            facts = {"pixel_id": pixel_id(path), "width": 4032, "height": 3024, "taken": taken}
            committer.add(
                [
                    File(
                        path_to_text(path),
                        photo,
                        status.st_size,
                        status.st_mtime_ns,
                        0,
                        {},
                        versions,
                    )
                ],
                extractor.new_photo(photo, facts, {"embeddings": features}),
            )


def variations(
    photo_features: Sequence[RegionFeatures], numbers: range
) -> Iterator[RegionFeatures]:
    """Yield a varied copy of a real photo's features for each number. Half are mirrored."""
    random = np.random.default_rng(numbers.start)
    wholes = unit(np.array([features.vectors[0] for features in photo_features]))
    regions = unit(np.concatenate([features.vectors[1:] for features in photo_features]))
    for number in numbers:
        features = photo_features[number % len(photo_features)]
        others = [
            random.choice(wholes, (2, 1)),
            random.choice(regions, (2, len(features.vectors) - 1)),
        ]
        towards, away = np.hstack(others)
        vectors = quantise(unit(features.vectors) + VARIATION * (towards - away))
        yield replace(_mirrored(features) if random.random() < 0.5 else features, vectors=vectors)


def _mirrored(features: RegionFeatures) -> RegionFeatures:
    descriptors, x = features.descriptors.copy(), DESCRIPTORS.index("x")
    descriptors[:, x] = 1 - descriptors[:, x]
    return replace(features, labels=features.labels[:, ::-1], descriptors=descriptors)


def tiny_path(folder: Path, number: int) -> Path:
    return folder / f"{number // _FILES_A_FOLDER:04}" / f"IMG_{number:07}.png"


def _tiny_file(folder: Path, number: int) -> Path:
    """A PNG whose pixels spell its number, so that no two are the same photo."""
    path = tiny_path(folder, number)
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.frombytes("L", (4, 4), number.to_bytes(16)).save(path)
    return path
