"""A large library from a few hundred real photos: their stored records, replayed with variation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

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
from petrilens.vision.sight import SIDE, PhotoEmbeddings, quantise, unit
from petrilens.workspace import Workspace

SOURCES = ("animals", "everyday/images", "siftflow/train/images", "corel5k/train/images")
VARIATION = 0.3
"""Each vector moves by this share of the difference between two other real vectors."""

_FILES_A_FOLDER = 500
_MIRRORED = np.arange(SIDE * SIDE).reshape(SIDE, SIDE)[:, ::-1].ravel()
_FIRST_TAKEN = datetime(2010, 1, 1)

type Records = dict[str, Any]
"""A photo's records, by the ids of their sources."""


def real_photos(data: Path, count: int) -> list[Path]:
    """About `count` photos, spread evenly over each dataset."""
    chosen = []
    for source in SOURCES:
        paths = sorted((data / source).rglob("*.jp*g"))
        spread = np.linspace(0, len(paths) - 1, count // len(SOURCES), dtype=int)
        chosen += [paths[index] for index in spread]
    return chosen


def stored_features(workspace: Workspace, paths: Sequence[Path]) -> list[Records]:
    ids = list(map(photo_id, paths))
    stored = workspace.graph.transact(lambda tx: photos.read_photos(tx, ids))
    sources = workspace.sources.in_setting("default").in_scope("photo")
    return [{one.id: one.unpack(photo.records.properties) for one in sources} for photo in stored]


def replay(workspace: Workspace, records: Sequence[Records], folder: Path, numbers: range) -> None:
    """Commit a photo for each number, as `annotate` does with what the models saw."""
    plan = Plan.of(workspace.sources, "default")
    extractor, versions = Extractor(plan.for_photos, plan.displaced), plan.for_files.versions()
    with threadpool_limits(1), Committer(Annotator(workspace, appearance=True)) as committer:
        for number, features in zip(numbers, variations(records, numbers), strict=True):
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
                extractor.new_photo(photo, facts, features),
            )


def variations(records: Sequence[Records], numbers: range) -> Iterator[Records]:
    """Yield a varied copy of a real photo's records for each number. Half are mirrored."""
    random = np.random.default_rng(numbers.start)
    parts = [record["embeddings"].parts[0] for record in records]
    # The first direction of a basis is that which all patches share.
    real = unit(np.array([[part.vector, part.basis[0]] for part in parts]))
    for number in numbers:
        part, found = parts[number % len(parts)], records[number % len(parts)]["objects"]
        towards, away = random.choice(real, 2)
        vector, shared = quantise(real[number % len(parts)] + VARIATION * (towards - away))
        part = replace(part, vector=vector, basis=np.vstack([shared, part.basis[1:]]))
        if random.random() < 0.5:
            part = replace(part, weights=part.weights[_MIRRORED], colours=part.colours[_MIRRORED])
            found = replace(found, boxes=abs(found.boxes[:, [2, 1, 0, 3]] - [1, 0, 1, 0]))
        yield {"embeddings": PhotoEmbeddings((part,)), "objects": found}


def tiny_path(folder: Path, number: int) -> Path:
    return folder / f"{number // _FILES_A_FOLDER:04}" / f"IMG_{number:07}.png"


def _tiny_file(folder: Path, number: int) -> Path:
    """A PNG whose pixels spell its number, so that no two are the same photo."""
    path = tiny_path(folder, number)
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.frombytes("L", (4, 4), number.to_bytes(16)).save(path)
    return path
