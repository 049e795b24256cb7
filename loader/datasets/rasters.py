"""Masks as pixels: reading index images, and laying any mask over its upright photo."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from petrilens.errors import UnreadablePhotoError
from petrilens.loader.datasets.dataset import Mask
from petrilens.loader.datasets.text import fault
from petrilens.vision.io.decoding import read_picture
from petrilens.vision.io.formats import is_raw
from petrilens.vision.io.opening import open_image, open_photo, orientation_of

MAX_MASK_PIXELS = 80_000_000

_FORMATS = ("PNG", "TIFF", "BMP", "GIF", "WEBP", "JPEG")
_ASPECT_TOLERANCE = 0.02


def check_size(width: int, height: int, source: Path) -> None:
    """Refuse a mask that is empty or past the limit of pixels."""
    if min(width, height) < 1 or width * height > MAX_MASK_PIXELS:
        limit = f"{MAX_MASK_PIXELS // 10**6} megapixels"
        raise fault(source, f"a mask of {width}×{height} is empty or over {limit}; resize it")


def decode(image: Image.Image, source: Path) -> NDArray[Any]:
    """A mask image's values (height, width): a palette's indices, or colours as 0xBBGGRR."""
    check_size(*image.size, source)
    if image.format == "JPEG":
        raise fault(source, "is a JPEG, which blurs class numbers; save masks as PNG")
    values = np.asarray(ImageOps.exif_transpose(image))
    if values.ndim == 2:
        return values.astype(np.uint8) if values.dtype == bool else values
    if values.shape[2] == 2:
        return values[..., 0]
    return np.asarray(values[..., :3] @ np.array([1, 256, 65536], np.int32))


def read_values(path: Path) -> tuple[NDArray[Any], bool]:
    """The values (height, width) of a mask file, and whether they are colours."""
    try:
        with Image.open(path, formats=_FORMATS) as image:
            values = decode(image, path)
            coloured = len(image.getbands()) > 2
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise fault(path, f"cannot be read as a mask ({error}); export it again") from None
    if values.dtype.kind == "f":
        raise fault(path, "holds fractions; save it with one whole class number a pixel")
    return values, coloured


def frame(photo: Path) -> tuple[int, int, int] | None:
    """A photo's upright width and height, and its EXIF orientation. None if it is unreadable."""
    try:
        if not is_raw(photo):
            with (
                suppress(UnreadablePhotoError),
                open_photo(photo) as file,
                open_image(file) as image,
            ):
                # Pillow gives a TIFF's size as upright already.
                orientation = 1 if image.format == "TIFF" else orientation_of(image)
                width, height = image.size[::-1] if orientation >= 5 else image.size
                return width, height, orientation
        picture = read_picture(photo)
    except UnreadablePhotoError:
        return None
    return picture.width, picture.height, 1


def quarter_turn(width: int, height: int, photo: Path, source: Path) -> int:
    """The EXIF orientation that a mask of this size still needs, or 1.

    Some tools draw on the stored pixels and some on the upright photo. Only the mask's shape can
    tell which, so where both fit, it is taken as upright.
    """
    if (found := frame(photo)) is None:
        return 1  # The photo is skipped with its reason when it is read.
    across, down, orientation = found
    slack = _ASPECT_TOLERANCE + 1 / min(width, height)
    if abs(width * down / (height * across) - 1) <= slack:
        return 1
    if orientation > 4 and abs(height * down / (width * across) - 1) <= slack:
        return orientation
    sizes = f"its mask is {width}×{height} but {photo.name} is {across}×{down}"
    raise fault(source, f"{sizes}; label the photo as it is now")


def upright(mask: Mask, orientation: int) -> Mask:
    """The mask after the quarter turn that `quarter_turn` found."""
    turned = {5: mask.T, 6: mask[::-1].T, 7: mask[::-1, ::-1].T, 8: mask[:, ::-1].T}
    return np.ascontiguousarray(turned.get(orientation, mask))
