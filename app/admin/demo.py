"""The photos and libraries of `demo`. No photo is downloaded."""

import shutil
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from petrilens.folders import cache_folder
from petrilens.inference.findings import Step
from petrilens.kb.knowledge import Knowledge

_SHIPPED = {
    ("skimage", "data"): (
        "astronaut.png", "brick.png", "camera.png", "chelsea.png", "coffee.png", "coins.png",
        "grass.png", "hubble_deep_field.jpg", "motorcycle_left.png", "page.png", "rocket.jpg",
    ),
    ("sklearn", "datasets/images"): ("china.jpg", "flower.jpg"),
}  # fmt: skip
"""Photos inside the two wheels. scikit-image fetches its others from the network."""

QUERIES = ("vehicle", "vehicle without people", "animal", "drink or flower", "giraffe")
CLASSIC_QUERIES = ("water", "sky above mountain", "tree without water")

TRAINING_LANDSCAPES = 60
NEW_LANDSCAPES = 6


def demo_folder(classic: bool) -> Path:
    """In the cache, as all of it can be made again."""
    return cache_folder() / ("demo-classic" if classic else "demo")


def shipped_photos(folder: Path) -> Path:
    """Copies in `folder`, so that nothing is ever written beside the packages' own files."""
    photos = folder / "photos"
    photos.mkdir(parents=True, exist_ok=True)
    for (package, place), names in _SHIPPED.items():
        spec = find_spec(package)
        home = Path(spec.origin).parent / place if spec and spec.origin else None
        for source in (home / name for name in names if home):
            target = photos / source.name
            if source.is_file() and not _same_size(source, target):
                shutil.copyfile(source, target)
    return photos


def _same_size(source: Path, target: Path) -> bool:
    return target.is_file() and target.stat().st_size == source.stat().st_size


def landscapes(folder: Path) -> tuple[Path, Path]:
    """A generated dataset to train on, and other generated landscapes to recognise."""
    from petrilens.loader.landscapes import generate_landscapes

    folder.mkdir(parents=True, exist_ok=True)
    for seed, (name, count) in enumerate(
        {"train": TRAINING_LANDSCAPES, "new": NEW_LANDSCAPES}.items()
    ):
        if not (folder / name).exists():
            with TemporaryDirectory(dir=folder) as draft:
                generate_landscapes(Path(draft) / name, count, seed)
                (Path(draft) / name).rename(folder / name)
    return folder / "train", folder / "new" / "images"


def recognition(knowledge: Knowledge, photo: Path, region: int, concept: str) -> list[Step]:
    """The firings from a region's values to its class, which `explain` folds into one step."""
    from petrilens.inference.recognisers.classic import ClassicRecogniser
    from petrilens.vision.io.decoding import read_picture
    from petrilens.vision.regions.ncut import classic_regions

    features = classic_regions(read_picture(photo).pixels)
    return ClassicRecogniser(knowledge).firings(features, region, concept)
