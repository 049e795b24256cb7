"""Datasets with one folder for each class."""

from pathlib import Path

from petrilens.loader.datasets.classes import clean_word, real_classes
from petrilens.loader.datasets.dataset import Dataset, Sample
from petrilens.loader.datasets.photos import (
    entries,
    is_photo,
    masked_keys,
    photos_in,
    stem_key,
    walk,
)
from petrilens.loader.datasets.text import fault, some

_HELD_OUT = frozenset({"test", "testing", "val", "valid", "validation", "train2017", "val2017"})
_PARTS = frozenset({"images", "jpegimages", "masks", "labels", "annotations", "segmentationclass"})
_LABEL_SUFFIXES = frozenset({
    ".txt", ".xml", ".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".yaml", ".yml", ".names",
    ".labels", ".data", ".npy", ".mat", ".tfrecord", ".pbtxt", ".ini",
})  # fmt: skip
_NO_LABELS = ("readme", "licen", "source", "desktop.ini")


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
    notes: tuple[str, ...] = (f"left out, in no class's folder: {some(loose)}",) if loose else ()
    if unread := label_files(folder):
        _refuse_labels(folder, unread, [sample.path for sample in samples], len(classes))
        notes += (f"each folder is taken for a class; not read: {some(unread)}",)
    return Dataset(folder.name, "folders", classes, samples, notes=notes)


def label_files(folder: Path) -> list[Path]:
    """The files below a folder that may hold labels, masks included, relative to it."""
    files = [path for path in walk(folder) if not path.name.lower().startswith(_NO_LABELS)]
    keys = {path: stem_key(path, folder) for path in files if is_photo(path)}
    photos = set(keys.values())
    return [
        path.relative_to(folder)
        for path in files
        if path.suffix.lower() in _LABEL_SUFFIXES or photos & {*masked_keys(keys.get(path, ""))}
    ]


def _refuse_labels(folder: Path, files: list[Path], photos: list[Path], classes: int) -> None:
    """Refuse folders as classes if there is only one, or if photos have label files of their own.

    JSON of a photo's name is as often a downloader's sidecar.
    """
    stems = {photo.stem for photo in photos}
    own = [p for p in files if is_photo(p) or (p.stem in stems and p.suffix.lower() != ".json")]
    if own or classes < 2:
        problem = f"holds labels that petrilens does not understand ({some(own or files)})"
        advice = "export them as COCO, or move them away if each folder is a class"
        raise fault(folder, f"{problem}; {advice}")


def _is_dataset(folder: Path, photos: list[Path]) -> bool:
    """Whether the photos lie in folders such as `images`, as those of a whole dataset do."""
    holders = {photo.parent for photo in photos}
    return any(part.lower() in _PARTS for p in holders for part in p.relative_to(folder).parts)
