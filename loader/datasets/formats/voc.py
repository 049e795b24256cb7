"""Pascal VOC: `JPEGImages/` with class masks, or else with the boxes of `Annotations/`."""

from collections.abc import Collection
from pathlib import Path

from lxml import etree

from petrilens.loader.datasets.classes import (
    CLASS_FILES,
    by_value,
    classes_and_samples,
    clean_word,
    read_class_lines,
)
from petrilens.loader.datasets.dataset import Dataset
from petrilens.loader.datasets.formats.indexed import Legend, masked_sample, pair_up
from petrilens.loader.datasets.photos import PhotoFinder, child, walk
from petrilens.loader.datasets.records import inside, word
from petrilens.loader.datasets.text import fault, quoted, read_json, read_text

VOC_CLASSES = (
    "background", "aeroplane", "bicycle", "bird", "boat", "bottle", "bus", "car", "cat", "chair",
    "cow", "diningtable", "dog", "horse", "motorbike", "person", "pottedplant", "sheep", "sofa",
    "train", "tvmonitor",
)  # fmt: skip


def find_voc(folder: Path, image_set: Path | None = None) -> Dataset | None:
    """The dataset in a folder; with a list from `ImageSets/`, only the photos in it."""
    images = child(folder, "JPEGImages", "images")
    masks, boxes = child(folder, "SegmentationClass"), child(folder, "Annotations")
    if images is None:
        return None
    chosen = _chosen(image_set, images) if image_set else None
    if masks:
        return _from_masks(folder, images, masks, chosen)
    files = [path for path in walk(boxes) if path.suffix.lower() == ".xml"] if boxes else []
    return _from_boxes(folder, images, files, chosen) if files else None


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
    if file := child(folder, "labelmap.txt"):
        return _label_map(file), ()
    if file := child(folder, *CLASS_FILES):
        return Legend.of(read_class_lines(file), file), ()
    if file := child(folder, "class_id_to_name.json"):
        with inside(file, "the top level"):
            if not isinstance(document := read_json(file), dict):
                raise ValueError("it must give a name for each number")
            names = {int(key): word(document, key) for key in document}
        return Legend.of(by_value(names, file), file), ()
    note = "no classes.txt, so the masks are read as Pascal VOC's own 20 classes"
    colours = {_voc_colour(value): value for value in (*range(len(VOC_CLASSES)), 255)}
    return Legend.of(VOC_CLASSES, folder / "classes.txt", colours), (note,)


def _voc_colour(value: int) -> int:
    """The colour of a value in VOC's palette, as 0xBBGGRR.

    The palette deals a value's bits out to red, green and blue, from the top bit down.
    """
    return sum((value >> bit & 1) << (8 * (bit % 3) + 7 - bit // 3) for bit in range(8))


def _label_map(path: Path) -> Legend:
    """The legend in CVAT's list, with lines such as `cat:64,0,0::`. Masks hold those colours."""
    names: list[str] = []
    colours: dict[int, int] = {}
    for line, text in enumerate(read_text(path).split("\n"), 1):
        if text.strip() and not text.startswith("#"):
            name, _, rest = text.partition(":")
            with inside(path, "this row", line):
                if colour := rest.partition(":")[0].strip():
                    rgb = bytes(int(channel) for channel in colour.split(","))
                    colours[int.from_bytes(rgb, "little")] = len(names)
            names.append(clean_word(name))
    return Legend.of(names, path, colours)


def _from_boxes(
    folder: Path, images: Path, files: list[Path], chosen: Collection[Path] | None
) -> Dataset:
    finder = PhotoFinder(images)
    labelled: dict[Path, set[str]] = {}
    for path in files:
        try:
            root = etree.fromstring(path.read_bytes(), etree.XMLParser(resolve_entities=False))
        except etree.XMLSyntaxError as error:
            raise fault(path, "is not valid XML; correct it there", error.lineno) from None
        photo = finder.find(path.stem, path) or finder.find(root.findtext("filename") or "", path)
        if photo is None:
            raise fault(path, f"has no photo of that name in {images}; add it or remove this")
        if chosen is None or photo in chosen:
            words = (clean_word(name.text or "") for name in root.iterfind("object/name"))
            labelled.setdefault(photo, set()).update(words)
    classes, samples = classes_and_samples(labelled, folder)
    return Dataset(folder.name, "Pascal VOC", classes, samples, partial=True)
