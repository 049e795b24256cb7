"""Recognises a dataset's layout from its path, and reads it."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from petrilens.errors import DatasetError
from petrilens.folders import expand_home
from petrilens.loader.datasets.classes import CLASS_FILES
from petrilens.loader.datasets.dataset import Dataset
from petrilens.loader.datasets.formats import described, keywords
from petrilens.loader.datasets.formats.class_folders import read_class_folders
from petrilens.loader.datasets.formats.coco import is_coco, read_coco
from petrilens.loader.datasets.formats.indexed import find_indexed
from petrilens.loader.datasets.formats.labelme import is_labelme, read_labelme
from petrilens.loader.datasets.formats.voc import find_voc
from petrilens.loader.datasets.formats.yolo import YAML_SUFFIXES, find_yolo
from petrilens.loader.datasets.photos import child, entries, is_photo, walk
from petrilens.loader.datasets.tables import TABLE_SUFFIXES, Table, find_table
from petrilens.loader.datasets.text import fault, read_json, some

_LAYOUTS = (
    "give a folder with images/, masks/ and classes.txt, one folder a class, a keywords or "
    "descriptor table, or a COCO, Pascal VOC, LabelMe or YOLO dataset"
)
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
        raise fault(path, f"is no dataset that petrilens knows; {_LAYOUTS}")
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
    if suffix in YAML_SUFFIXES:
        return find_yolo(path.parent, path)
    if path.name.lower() in CLASS_FILES and (dataset := _from_known_folders(path.parent)):
        return dataset
    if sets := [folder for folder in path.parents[:2] if folder.name == "ImageSets"]:
        return find_voc(sets[0].parent, path)
    if is_photo(path) or not path.is_file():
        return None
    if table := _table(path):
        return _from_table(table)
    columns = "`file` and `keywords`, or `photo`, `label` and the 16 descriptors"
    raise fault(path, f"has no header row that petrilens knows; name its columns {columns}")


def _from_json(path: Path) -> Dataset:
    document = read_json(path)
    if is_coco(document):
        return read_coco(path, document)
    if is_labelme(document):
        return read_labelme(path.parent, [path])
    keys = '"images", "annotations" and "categories" (COCO), or "shapes" (LabelMe)'
    raise fault(path, f"holds no labels; its top level needs {keys}")


def _table(path: Path) -> Table | None:
    tests = (described.is_header, keywords.is_header, keywords.is_first_photo)
    return next(filter(None, (find_table(path, test) for test in tests)), None)


def _from_table(table: Table) -> Dataset:
    if described.is_header(table.first):
        return described.read_described(table)
    return keywords.read_keywords(table)


def _from_known_folders(folder: Path) -> Dataset | None:
    return find_voc(folder) or find_indexed(folder) or find_yolo(folder)


def _from_folder(folder: Path) -> Dataset | None:
    return (
        _from_known_folders(folder)
        or _find_coco(folder)
        or _find_table(folder)
        or _find_labelme(folder)
        or read_class_folders(folder)
    )


def _files(folder: Path | None, suffixes: Sequence[str]) -> list[Path]:
    held = entries(folder) if folder and folder.is_dir() else []
    return [path for path in held if path.suffix.lower() in suffixes and path.is_file()]


def _find_coco(folder: Path) -> Dataset | None:
    """The COCO dataset in a folder, if there is one.

    Of several files on the same photos the fullest is read. Splits are never merged.
    """
    found: dict[Path, Dataset] = {}
    for path in _files(folder, [".json"]) + _files(child(folder, "annotations"), [".json"]):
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
    tables = []
    for path in _files(folder, TABLE_SUFFIXES):
        try:
            if table := _table(path):
                tables.append(table)
        except DatasetError:
            if path.suffix.lower() != ".txt":  # A read-me in another encoding is no fault.
                raise
    if len(tables) > 1:
        raise fault(folder, f"holds several tables; name one of {some([t.path for t in tables])}")
    if tables:
        return _from_table(tables[0])
    # The file's own error says more than "no dataset" would.
    named = child(folder, "keywords.csv", "keywords.tsv", "keywords.xlsx")
    return _from_file(named) if named else None


def _find_labelme(folder: Path) -> Dataset | None:
    files = [path for path in walk(folder) if path.suffix.lower() == ".json"]
    if any(is_labelme(read_json(path)) for path in files):
        return read_labelme(folder, files)
    return None
