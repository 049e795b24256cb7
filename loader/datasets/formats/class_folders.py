"""Datasets with one folder for each class."""

from pathlib import Path

from petrilens.loader.datasets.classes import clean_word, real_classes
from petrilens.loader.datasets.dataset import Dataset, Sample
from petrilens.loader.datasets.photos import entries, is_photo, photos_in
from petrilens.loader.datasets.text import fault, some

_HELD_OUT = frozenset({"test", "testing", "val", "valid", "validation", "train2017", "val2017"})
_PARTS = frozenset({"images", "jpegimages", "masks", "labels", "annotations", "segmentationclass"})


def read_class_folders(folder: Path) -> Dataset | None:
    """The dataset in a folder, or None where its subfolders are no classes.

    Photos in a `background` folder have no word.
    """
    held = {path: photos_in(path) for path in entries(folder) if path.is_dir()}
    held = {path: photos for path, photos in held.items() if photos}
    names = {path: clean_word(path.name) for path in held}
    if _HELD_OUT & set(names.values()):
        raise fault(folder, f"holds several splits; name one of {some(list(held))}")
    if not held or _PARTS & set(names.values()):
        return None
    if nested := [path for path, photos in held.items() if _is_dataset(path, photos)]:
        raise fault(folder, f"holds whole datasets; name one of {some(nested)}")
    classes = real_classes(sorted(names.values()), folder)
    samples = tuple(
        Sample(photo, frozenset({names[path]}.intersection(classes)))
        for path, photos in held.items()
        for photo in photos
    )
    loose = [path.name for path in entries(folder) if is_photo(path)]
    notes = (f"left out, in no class's folder: {some(loose)}",) if loose else ()
    return Dataset(folder.name, "folders", classes, samples, notes=notes)


def _is_dataset(folder: Path, photos: list[Path]) -> bool:
    """Whether the photos lie in folders such as `images`, as those of a whole dataset do."""
    holders = {photo.parent for photo in photos}
    return any(part.lower() in _PARTS for p in holders for part in p.relative_to(folder).parts)
