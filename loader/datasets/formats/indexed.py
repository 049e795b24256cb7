"""Photos with index masks: `images/`, `masks/` and `classes.txt`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from petrilens.loader.datasets.classes import (
    CLASS_FILES,
    is_background,
    read_class_lines,
    real_classes,
)
from petrilens.loader.datasets.dataset import VOID, Dataset, Mask, Sample
from petrilens.loader.datasets.photos import child, photos_in, stem_key
from petrilens.loader.datasets.rasters import quarter_turn, read_values, upright
from petrilens.loader.datasets.text import fault, some

_UNLISTED = -2
_GREY = 0x010101
_MASK_ENDINGS = ("_mask", "-mask", "_label", "_seg")


@dataclass(frozen=True, eq=False)
class Legend:
    """What a mask's values mean: each one's index in `classes`, and the value of each colour."""

    source: Path
    classes: tuple[str, ...]
    indices: Mask
    colours: Mapping[int, int] = field(default_factory=dict)

    @classmethod
    def of(
        cls, names: Sequence[str], source: Path, colours: Mapping[int, int] | None = None
    ) -> Legend:
        """The legend in which value i means `names[i]`. Unless named, 255 and 65535 are void."""
        classes = real_classes(names, source)
        index = {name: i for i, name in enumerate(classes)}
        indices = np.full(max(65_536, len(names)), _UNLISTED, np.int16)
        indices[[255, 65_535]] = VOID
        indices[: len(names)] = [index.get(name, VOID) for name in names]
        return cls(source, classes, indices, colours or {})

    def read(self, path: Path, orientation: int = 1) -> Mask:
        """The upright mask (height, width) in a file, as indices into `classes`."""
        values, coloured = read_values(path)
        if coloured:
            seen, where = np.unique(values, return_inverse=True)
            values = np.array(self._values_of(seen.tolist(), path))[where].reshape(values.shape)
        mask = self.indices.take(values, mode="clip")
        if (unlisted := (mask == _UNLISTED) | (values < 0) | (values > 65_535)).any():
            y, x = np.unravel_index(unlisted.argmax(), mask.shape)
            problem = f"value {values[y, x]} at pixel ({x}, {y}) has no line in {self.source.name}"
            raise fault(path, f"{problem}, whose first line is 0; add it, or use 255 for void")
        return upright(mask, orientation)

    def _values_of(self, colours: list[int], path: Path) -> list[int]:
        if all(colour in self.colours for colour in colours):
            return [self.colours[colour] for colour in colours]
        if all(colour % _GREY == 0 for colour in colours):
            return [colour // _GREY for colour in colours]
        raise fault(path, "holds colours, not class numbers; save it as a grey or palette PNG")


def find_indexed(folder: Path) -> Dataset | None:
    """The dataset in a folder, or None if it lacks `images/` or `masks/`."""
    images, masks = child(folder, "images"), child(folder, "masks")
    if images is None or masks is None:
        return None
    # Splits often share one list, a folder up.
    if not (class_file := child(folder, *CLASS_FILES) or child(folder.parent, "classes.txt")):
        raise fault(folder, "has masks but no classes.txt; write one class a line, from value 0")
    names = read_class_lines(class_file)
    legend = Legend.of(names, class_file)
    pairs, notes = pair_up(images, masks)
    samples = tuple(masked_sample(photo, mask, legend) for photo, mask in pairs)
    objects_only = any(map(is_background, names))
    return Dataset(folder.name, "masks", legend.classes, samples, partial=objects_only, notes=notes)


def pair_up(images: Path, masks: Path) -> tuple[list[tuple[Path, Path]], tuple[str, ...]]:
    """Each mask with the photo of the same name, and a note on the photos that have none."""
    photos: dict[str, list[Path]] = {}
    for photo in photos_in(images):
        photos.setdefault(stem_key(photo, images), []).append(photo)
    pairs: dict[Path, Path] = {}
    for mask in photos_in(masks):
        key = stem_key(mask, masks)
        keys = [key, *(key.removesuffix(ending) for ending in _MASK_ENDINGS), key.rsplit(".", 1)[0]]
        found = next((photos[key] for key in keys if key in photos), [])
        if not found:
            raise fault(mask, f"has no photo of that name in {images}; add it or remove the mask")
        if len(found) > 1:
            raise fault(mask, f"could be the mask of {some(found)}; rename one")
        if pairs.setdefault(found[0], mask) != mask:
            raise fault(found[0], f"has two masks, {pairs[found[0]]} and {mask}; remove one")
    if not pairs:
        raise fault(masks, "holds no mask; add a PNG for each photo, with the photo's name")
    bare = [photo.name for group in photos.values() for photo in group if photo not in pairs]
    return sorted(pairs.items()), (f"left out, with no mask: {some(bare)}",) if bare else ()


def masked_sample(photo: Path, mask_file: Path, legend: Legend) -> Sample:
    """The sample of a photo and its mask's file.

    It reads the mask once now, so that a bad one is found before any long work.
    """
    mask = legend.read(mask_file)
    orientation = quarter_turn(mask.shape[1], mask.shape[0], photo, mask_file)
    present = np.flatnonzero(np.bincount(mask.ravel() + 1)[1:])
    words = frozenset(legend.classes[index] for index in present)
    return Sample(photo, words, partial(legend.read, mask_file, orientation))
