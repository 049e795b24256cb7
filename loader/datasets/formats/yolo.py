"""YOLO: a text file of outlines or boxes for each photo, under `labels/` or beside it."""

from collections.abc import Sequence
from pathlib import Path

from petrilens.loader.datasets.classes import CLASS_FILES, read_class_lines, real_classes
from petrilens.loader.datasets.config import Config, photo_folders
from petrilens.loader.datasets.dataset import Dataset
from petrilens.loader.datasets.outlines import (
    Labelled,
    Outlined,
    Polygon,
    largest_first,
    samples_of,
)
from petrilens.loader.datasets.photos import (
    SPLITS,
    child,
    entries,
    is_photo,
    mirror,
    photos_in,
    stem_key,
    walk,
)
from petrilens.loader.datasets.rasters import frame
from petrilens.loader.datasets.records import inside
from petrilens.loader.datasets.text import fault, quoted, read_text, some

_LISTS = (*CLASS_FILES, *(f"{split}.txt" for split in SPLITS))


def find_yolo(folder: Path, config: Config | None = None) -> Dataset | None:
    """The dataset in a folder, which may be the whole of it, `train` or `images/train`."""
    config = config or Config.find(folder)
    pairs = [
        (images, labels)
        for images in photo_folders(folder, config)
        if (labels := mirror(images, "labels", folder))
        if any(path.suffix.lower() == ".txt" for path in walk(labels))
    ]
    pairs = pairs or [(path, path) for path in _with_labels_beside(folder, config)]
    if not pairs:
        return None
    source = config or _names_source(folder, pairs[0][1])
    if isinstance(source, Config):
        names_file, names, boxes_only = source.path, source.names(), source.has_key_points
    else:
        names_file, names, boxes_only = source, read_class_lines(source), False
    classes = real_classes(names, names_file)
    photos = [photo for pair in pairs for photo in _photos(*pair, names, boxes_only)]
    parts = [images for images, _ in pairs]
    if len(parts) == 1:
        parts = [path for path in entries(parts[0]) if path.name.lower().startswith(SPLITS)]
        parts = [path for path in parts if path.is_dir()]
    notes = (f"all splits are read as one; for one alone, name it: {some(parts)}",)
    name = folder.name if names_file.is_relative_to(folder) else names_file.parent.name
    samples = samples_of(photos, classes)
    return Dataset(name, "YOLO", classes, samples, partial=True, notes=notes if parts[1:] else ())


def _with_labels_beside(folder: Path, config: Config | None) -> list[Path]:
    """The folders in which labels lie beside their photos, as in Darknet's `obj_train_data`."""
    if not (config or child(folder, *CLASS_FILES) or child(folder.parent, "obj.names")):
        return []
    if any(map(_has_label_beside, entries(folder))):
        return [folder]
    return [path for path in entries(folder) if any(map(_has_label_beside, walk(path)))]


def _has_label_beside(path: Path) -> bool:
    return is_photo(path) and path.with_suffix(".txt").is_file()


def _names_source(folder: Path, labels: Path) -> Config | Path:
    """The nearest config or class list."""
    for place in (folder, labels, *labels.parents[:3]):
        if found := Config.find(place) or child(place, *CLASS_FILES):
            return found
    raise fault(folder, "has YOLO labels but no class names; add its data.yaml or a classes.txt")


def _photos(images: Path, labels: Path, names: Sequence[str], boxes_only: bool) -> list[Outlined]:
    """Each photo with its objects.

    As in YOLO itself, a photo with no label file shows none of the classes.
    """
    files = {stem_key(path, labels): path for path in walk(labels) if path.suffix.lower() == ".txt"}
    photos = {photo: stem_key(photo, images) for photo in photos_in(images)}
    for key in sorted(files.keys() - photos.values()):
        if files[key].name.lower() not in _LISTS and not key.startswith("readme"):
            raise fault(files[key], f"has no photo of that name in {images}; add it or remove this")
    outlined = []
    for photo, key in photos.items():
        width, height, _ = frame(photo) or (1, 1, 1)
        objects = _objects(files[key], names, width, height, boxes_only) if key in files else []
        outlined.append(Outlined(photo, files.get(key, photo), width, height, objects))
    return outlined


def _objects(
    path: Path, names: Sequence[str], width: int, height: int, boxes_only: bool
) -> list[Labelled]:
    objects = []
    for line, text in enumerate(read_text(path).split("\n"), 1):
        if cells := text.split("#")[0].split():
            with inside(path, "this row", line):
                objects.append(_object(cells[:5] if boxes_only else cells, names, width, height))
    return largest_first(objects)


def _object(cells: list[str], names: Sequence[str], width: int, height: int) -> Labelled:
    try:
        number, *values = map(float, cells)
    except ValueError:
        raise ValueError("it must hold only numbers, with decimal points and spaces") from None
    if not (number.is_integer() and 0 <= number < len(names)):
        raise ValueError(f"class {quoted(cells[0])} is not among 0 to {len(names) - 1}")
    if len(values) == 5 and min(values[2:4]) > 0:
        values.pop()  # A box's confidence, or its track.
    if len(values) < 4 or len(values) % 2:
        raise ValueError(f"it has {len(values)} numbers after the class, not x, y pairs")
    if not all(-0.5 <= value <= 1.5 for value in values):
        raise ValueError("its coordinates must be fractions of the photo, from 0 to 1")
    if len(values) == 4:
        x, y, across, down = values[0], values[1], values[2] / 2, values[3] / 2
        box = Polygon.box(x - across, y - down, x + across, y + down)
        return Labelled(names[int(number)], box=Polygon(box.points * (width, height)))
    outline = Polygon(Polygon.of(values, 1, 1).points * (width, height))
    return Labelled(names[int(number)], (outline,))
