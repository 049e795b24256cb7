"""Photos with a mask each, whose values or colours a legend explains."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from petrilens.loader.datasets.config import Config, photo_folders
from petrilens.loader.datasets.dataset import Dataset, Sample
from petrilens.loader.datasets.legends import Legend, find_legend, pixel_table
from petrilens.loader.datasets.photos import (
    SPLITS,
    child,
    entries,
    masked_keys,
    mirror,
    photos_in,
    stem_key,
)
from petrilens.loader.datasets.rasters import quarter_turn
from petrilens.loader.datasets.text import fault, some


def find_indexed(folder: Path, config: Config | None = None) -> Dataset | None:
    """The dataset in a folder, or None if it has no masks."""
    if legend := pixel_table(folder):
        return _dataset(folder, [(folder, folder)], legend)
    if child(folder, "label_colors.txt") and (pairs := _camvid_folders(folder)):
        return _dataset(folder, pairs, find_legend(folder))
    # A split's folder leaves the config to the whole dataset.
    above = [p.parent for p in (folder, folder.parent) if p.name.lower() in ("images", *SPLITS)]
    config = config or next(filter(None, map(Config.find, [folder, *above])), None)
    name = config.masks_folder if config else "masks"
    pairs = [
        (images, masks)
        for images in photo_folders(folder, config)
        if (masks := mirror(images, name, folder)) and (config or masks.parent == folder)
    ]
    if not pairs:
        return None
    legend = find_legend(folder)
    if config and (not legend or config.settings.get("masks_dir")):
        legend = Legend.of(config.mask_names(), config.path)
    # Splits often share one list, a folder up.
    if not legend and child(folder.parent, "classes.txt"):
        legend = find_legend(folder.parent)
    return _dataset(folder, pairs, legend)


def _camvid_folders(folder: Path) -> list[tuple[Path, Path]]:
    """Each folder of photos with its masks: `train` has `trainannot`."""
    pairs = ((path, path.with_name(f"{path.name}annot")) for path in entries(folder))
    return [(images, masks) for images, masks in pairs if masks.is_dir()]


def _dataset(folder: Path, folders: Sequence[tuple[Path, Path]], legend: Legend | None) -> Dataset:
    if legend is None:
        raise fault(folder, "has masks but no classes.txt; write one class a line, from value 0")
    found = [pair_up(images, masks) for images, masks in folders]
    samples = tuple(masked_sample(*pair, legend) for pairs, _ in found for pair in pairs)
    notes = tuple(note for _, left_out in found for note in left_out)
    if folders[1:]:
        notes += (f"all splits are read as one: {some([images for images, _ in folders])}",)
    name = folder.parent.parent.name if folder.parent.name.lower() == "images" else folder.name
    return Dataset(
        name, "masks", legend.classes, samples, partial=legend.has_background, notes=notes
    )


def pair_up(images: Path, masks: Path) -> tuple[list[tuple[Path, Path]], tuple[str, ...]]:
    """Each mask with the photo of the same name, and a note on the photos that have none."""
    photo_files, mask_files = photos_in(images), photos_in(masks)
    if images == masks:
        mask_files = [path for path in mask_files if masked_keys(stem_key(path, masks))]
        photo_files = sorted({*photo_files} - {*mask_files})
    photos: dict[str, list[Path]] = {}
    for photo in photo_files:
        photos.setdefault(stem_key(photo, images), []).append(photo)
    pairs: dict[Path, Path] = {}
    for mask in mask_files:
        key = stem_key(mask, masks)
        keys = [key, *masked_keys(key), key.rsplit(".", 1)[0]]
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
