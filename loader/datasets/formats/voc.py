"""Pascal VOC: `JPEGImages/` with class masks, or else with the boxes of `Annotations/`."""

from collections.abc import Collection
from pathlib import Path

from petrilens.loader.datasets.classes import (
    classes_and_samples,
    clean_word,
)
from petrilens.loader.datasets.dataset import Dataset
from petrilens.loader.datasets.formats.indexed import masked_sample, pair_up
from petrilens.loader.datasets.legends import Legend, find_legend
from petrilens.loader.datasets.photos import PhotoFinder, child, files_in, photo_folder, walk
from petrilens.loader.datasets.text import fault, quoted, read_text, read_xml

VOC_CLASSES = (
    "background", "aeroplane", "bicycle", "bird", "boat", "bottle", "bus", "car", "cat", "chair",
    "cow", "diningtable", "dog", "horse", "motorbike", "person", "pottedplant", "sheep", "sofa",
    "train", "tvmonitor",
)  # fmt: skip


def find_voc(folder: Path, image_set: Path | None = None) -> Dataset | None:
    """The dataset in a folder; with a list from `ImageSets/`, only the photos in it."""
    masks, boxes = child(folder, "SegmentationClass"), child(folder, "Annotations")
    if not (images := (masks or boxes) and photo_folder(folder)):
        return None
    chosen = _chosen(image_set, images) if image_set else None
    if masks:
        return _from_masks(folder, images, masks, chosen)
    files = [path for path in walk(boxes) if path.suffix.lower() == ".xml"] if boxes else []
    return _from_boxes(folder, images, files, chosen) if files else None


def find_loose_voc(folder: Path) -> Dataset | None:
    """The dataset in a folder whose XML files lie beside their photos, as LabelImg's do."""
    holders = [folder, *filter(None, [photo_folder(folder)])]
    files = [path for holder in dict.fromkeys(holders) for path in files_in(holder, ".xml")]
    files = [path for path in files if path.is_relative_to(folder)]
    files = [path for path in files if read_xml(path).tag == "annotation"]
    return _from_boxes(folder, folder, files, None) if files else None


def _chosen(image_set: Path, images: Path) -> set[Path]:
    """The photos that a list from `ImageSets/` names."""
    finder = PhotoFinder(images)
    chosen = set()
    for line, text in enumerate(read_text(image_set).split("\n"), 1):
        if text.strip():
            photo = finder.find(text, image_set, line) or finder.find(text.split()[0], image_set)
            if photo is None:
                problem = f"there is no photo {quoted(text)} in {images}; correct or delete it"
                raise fault(image_set, problem, line)
            chosen.add(photo)
    return chosen


def _from_masks(
    folder: Path, images: Path, masks: Path, chosen: Collection[Path] | None
) -> Dataset:
    legend, notes = _legend(folder)
    pairs, left_out = pair_up(images, masks)
    if chosen is None:
        notes += left_out
    samples = tuple(
        masked_sample(photo, mask, legend)
        for photo, mask in pairs
        if chosen is None or photo in chosen
    )
    return Dataset(folder.name, "Pascal VOC", legend.classes, samples, partial=True, notes=notes)


def _legend(folder: Path) -> tuple[Legend, tuple[str, ...]]:
    """The meaning of the masks' values, and a note if it had to be assumed."""
    if legend := find_legend(folder):
        return legend, ()
    note = "no classes.txt, so the masks are read as Pascal VOC's own 20 classes"
    colours = {_voc_colour(value): value for value in (*range(len(VOC_CLASSES)), 255)}
    return Legend.of(VOC_CLASSES, folder / "classes.txt", colours), (note,)


def _voc_colour(value: int) -> int:
    """The colour of a value in VOC's palette, as 0xBBGGRR.

    The palette deals a value's bits out to red, green and blue, from the top bit down.
    """
    return sum((value >> bit & 1) << (8 * (bit % 3) + 7 - bit // 3) for bit in range(8))


def _from_boxes(
    folder: Path, images: Path, files: list[Path], chosen: Collection[Path] | None
) -> Dataset:
    finder = PhotoFinder(images)
    labelled: dict[Path, set[str]] = {}
    for path in files:
        if (root := read_xml(path)).tag != "annotation":
            raise fault(path, "is no Pascal VOC file, whose root is <annotation>; remove it")
        photo = finder.find(path.stem, path) or finder.find(root.findtext("filename") or "", path)
        if photo is None:
            raise fault(path, f"has no photo of that name in {images}; add it or remove this")
        if chosen is None or photo in chosen:
            words = (clean_word(name.text or "") for name in root.iterfind("object/name"))
            labelled.setdefault(photo, set()).update(words)
    classes, samples = classes_and_samples(labelled, folder)
    return Dataset(folder.name, "Pascal VOC", classes, samples, partial=True)
