"""A photo's stored regions at its full size, for the exports that have pixels."""

import os

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from petrilens.errors import UnreadablePhotoError
from petrilens.export.records import MISSING, ExportedPhoto
from petrilens.view.segmentation import paint
from petrilens.xmp.orientation import read_upright

DETAIL_SIDE = 1024
"""Edges are followed at no less than this shorter side. The masks hold no finer detail."""


def region_image(
    photo: ExportedPhoto, values: NDArray[np.integer], *, sixteen_bit: bool
) -> Image.Image:
    """An image of the photo's size in which each region has its one of `values` (regions,)."""
    if photo.labels is None or not len(values):
        raise UnreadablePhotoError("it has no classified region: annotate it again")
    if not os.path.isfile(photo.paths[0]):  # noqa: PTH113
        raise UnreadablePhotoError(MISSING)
    picture = read_upright(photo.paths[0], DETAIL_SIDE)
    size = photo.width, photo.height
    if (picture.width, picture.height) != size:
        raise UnreadablePhotoError("the photo has changed: annotate it again")
    mask = paint(picture.pixels, photo.labels, values).astype(
        np.uint16 if sixteen_bit else np.uint8
    )
    return Image.fromarray(mask).resize(size, Image.Resampling.NEAREST)
