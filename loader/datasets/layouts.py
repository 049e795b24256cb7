"""Recognises a dataset's layout from its path, and reads it."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from petrilens.errors import DatasetError
from petrilens.folders import expand_home
from petrilens.loader.datasets.classes import CLASS_FILES
from petrilens.loader.datasets.config import YAML_SUFFIXES, Config
from petrilens.loader.datasets.dataset import Dataset
from petrilens.loader.datasets.formats import box_lists, described, keywords, label_studio
from petrilens.loader.datasets.formats.class_folders import label_files, read_class_folders
from petrilens.loader.datasets.formats.coco import is_coco, read_coco
from petrilens.loader.datasets.formats.cvat import is_cvat, read_cvat
from petrilens.loader.datasets.formats.indexed import find_indexed
from petrilens.loader.datasets.formats.labelme import is_labelme, read_labelme
from petrilens.loader.datasets.formats.voc import find_loose_voc, find_voc
from petrilens.loader.datasets.formats.yolo import find_yolo
from petrilens.loader.datasets.photos import child, entries, files_in, is_photo, walk
from petrilens.loader.datasets.tables import TABLE_SUFFIXES, Row, Table, find_table
from petrilens.loader.datasets.text import fault, read_json, read_text, read_xml, some

_LAYOUTS = (
    "give a folder with images/, masks/ and classes.txt, one folder a class, a keywords or "
    "descriptor table, or a COCO, Pascal VOC, YOLO, LabelMe, CVAT or Label Studio export"
)
_TABLES: tuple[tuple[Callable[[Row], bool], Callable[[Table], Dataset | None]], ...] = (
    (described.is_header, described.read_described),
    (label_studio.is_header, label_studio.read_table),
    (keywords.is_header, keywords.read_keywords),
    (keywords.is_first_photo, keywords.read_keywords),
    (box_lists.is_retinanet_row, box_lists.read_retinanet),
    (keywords.is_tick_header, keywords.read_ticks),
)
"""The test of a table's first row, and that table's reader."""
_FOLDER_FILES = (*CLASS_FILES, "obj.data", "_classes.csv", "_annotations.txt", "label_colors.txt")
"""Files that stand for their whole folder."""
_SPLIT_NAMES = ("train", "training", "test", "testing", "val", "valid", "validation")
_SPREADSHEETS = (".xlsx", ".xls", ".ods", ".numbers")


def read_dataset(path: Path) -> Dataset:
    """The dataset in a folder, or the one that an annotation file describes."""
    path = Path(os.path.normpath(expand_home(path).absolute()))
    try:
        if not path.exists():
            raise fault(path, "does not exist; check the path")
        dataset = _from_folder(path) if path.is_dir() else _from_file(path)
    except OSError as error:
        where = Path(error.filename or path)
        raise fault(where, f"cannot be read ({error.strerror}); check the path") from None
    if dataset is None:
        unread = label_files(path) if path.is_dir() else []
        named = f" (not understood: {some(unread)})" if unread else ""
        raise fault(path, f"is no dataset that petrilens knows{named}; {_LAYOUTS}")
    if not dataset.described and not any(sample.words for sample in dataset.samples):
        raise fault(path, "has no labelled photo; label at least one")
    if dataset.name.lower() in _SPLIT_NAMES:
        # Two datasets that are both called "train" would replace each other when loaded.
        split = next((p for p in (path, *path.parents) if p.stem == dataset.name), path)
        return replace(dataset, name=f"{split.parent.name}-{dataset.name}")
    return dataset


def _from_file(path: Path) -> Dataset | None:
    suffix = path.suffix.lower()
    if suffix in _SPREADSHEETS:
        raise fault(path, "is a spreadsheet; save it as CSV in UTF-8")
    if path.is_file() and not path.stat().st_size:
        raise fault(path, "is empty; save or export it again")
    if suffix == ".json":
        return _from_json(path)
    if suffix == ".xml":
        return _from_xml(path) or find_loose_voc(path.parent)
    if suffix in YAML_SUFFIXES:
        config = Config.read(path)
        return find_indexed(path.parent, config) or find_yolo(path.parent, config)
    if path.name.lower() in _FOLDER_FILES and (dataset := _from_known_folders(path.parent)):
        return dataset
    if sets := [folder for folder in path.parents[:2] if folder.name == "ImageSets"]:
        return find_voc(sets[0].parent, path)
    if is_photo(path) or not path.is_file():
        return None
    if dataset := _from_table(path):
        return dataset
    columns = "`file` and `keywords`, or `photo`, `label` and the 16 descriptors"
    raise fault(path, f"has no header row that petrilens knows; name its columns {columns}")


def _from_json(path: Path) -> Dataset:
    document = read_json(path)
    if is_coco(document):
        return read_coco(path, document)
    if is_labelme(document):
        return read_labelme(path.parent, [path])
    if dataset := _from_records(path, document):
        return dataset
    keys = '"images", "annotations" and "categories" (COCO), or "shapes" (LabelMe)'
    raise fault(path, f"holds no labels; its top level needs {keys}")


def _from_records(path: Path, document: Any) -> Dataset | None:
    """The dataset in a JSON document that is a list of photos, if it is one."""
    if label_studio.is_label_studio(document):
        return label_studio.read_label_studio(path, document)
    return box_lists.read_create_ml(path, document) if box_lists.is_create_ml(document) else None


def _from_xml(path: Path) -> Dataset | None:
    return read_cvat(path, root) if is_cvat(root := read_xml(path)) else None


def _from_table(path: Path) -> Dataset | None:
    for begins, read in _TABLES:
        if table := find_table(path, begins):
            return read(table)
    return None


def _from_known_folders(folder: Path) -> Dataset | None:
    finders = (find_voc, find_indexed, find_yolo, box_lists.find_keras, box_lists.find_dota)
    return next(filter(None, (find(folder) for find in finders)), None)


def _from_folder(folder: Path) -> Dataset | None:
    return (
        _from_known_folders(folder)
        or _find_coco(folder)
        or _find_table(folder)
        or _find_labelme(folder)
        or _one_of(folder, (".json",), lambda path: _from_records(path, read_json(path)))
        or _one_of(folder, (".xml",), _from_xml)
        or find_loose_voc(folder)
        or _from_only_split(folder)
        or read_class_folders(folder)
    )


def _from_only_split(folder: Path) -> Dataset | None:
    """The dataset in `train/`, where that is all that was exported."""
    match [path for path in entries(folder) if path.is_dir()]:
        case [split] if split.name.lower() in _SPLIT_NAMES:
            return (dataset := _from_folder(split)) and replace(dataset, name=folder.name)
    return None


def _one_of(
    folder: Path, suffixes: tuple[str, ...], read: Callable[[Path], Dataset | None]
) -> Dataset | None:
    """The dataset in the one file of a folder in which `read` finds any."""
    found = {path: dataset for path in files_in(folder, *suffixes) if (dataset := read(path))}
    if len(found) > 1:
        raise fault(folder, f"holds several tables or exports; name one of {some(list(found))}")
    return next(iter(found.values()), None)


def _find_coco(folder: Path) -> Dataset | None:
    """The COCO dataset in a folder, if there is one.

    Of several files on the same photos the fullest is read. Splits are never merged.
    """
    found: dict[Path, Dataset] = {}
    for path in files_in(folder, ".json") + files_in(child(folder, "annotations"), ".json"):
        if is_labelme(document := read_json(path)):
            return None
        if is_coco(document):
            found[path] = read_coco(path, document)
            if len({frozenset(s.path for s in item.samples) for item in found.values()}) > 1:
                raise fault(folder, f"holds several COCO files; name one of {some(list(found))}")
    if len(found) < 2:
        return next(iter(found.values()), None)
    best = max(found, key=lambda path: (not found[path].partial, path.stat().st_size))
    note = f"read {best.name}, of {len(found)} COCO files; to read another, name it"
    return replace(found[best], notes=(*found[best].notes, note))


def _find_table(folder: Path) -> Dataset | None:
    """The dataset in the folder's one table, if it has any."""
    if dataset := _one_of(folder, TABLE_SUFFIXES, _from_possible_table):
        return dataset
    # The file's own error says more than "no dataset" would.
    named = child(folder, "keywords.csv", "keywords.tsv", "keywords.xlsx")
    return _from_file(named) if named else None


def _from_possible_table(path: Path) -> Dataset | None:
    if path.suffix.lower() == ".txt":
        try:
            read_text(path)
        except DatasetError:
            return None  # A read-me in another encoding is no fault.
    return _from_table(path)


def _find_labelme(folder: Path) -> Dataset | None:
    files = [path for path in walk(folder) if path.suffix.lower() == ".json"]
    if any(is_labelme(read_json(path)) for path in files):
        return read_labelme(folder, files)
    return None
