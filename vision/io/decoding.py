"""From a file to upright sRGB pixels, decoding no more of them than are needed."""

from contextlib import suppress
from io import SEEK_END, BytesIO
from pathlib import Path
from types import MappingProxyType
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageFile

from petrilens.errors import UnreadablePhotoError
from petrilens.vision.io.colour import to_eight_bits, to_srgb
from petrilens.vision.io.metadata import file_metadata, metadata_of
from petrilens.vision.io.opening import open_image, open_photo, room_for
from petrilens.vision.io.raw import MIN_PREVIEW_SIDE, holds_raw, render
from petrilens.vision.sight import Picture

MAX_MISSING_SHARE = 0.25
"""A JPEG that is cut short still counts as a photo while it lacks no more of its rows."""

_JPEG_FORMATS = ("JPEG", "MPO")
_UPRIGHT = MappingProxyType(
    {
        2: Image.Transpose.FLIP_LEFT_RIGHT,
        3: Image.Transpose.ROTATE_180,
        4: Image.Transpose.FLIP_TOP_BOTTOM,
        5: Image.Transpose.TRANSPOSE,
        6: Image.Transpose.ROTATE_270,
        7: Image.Transpose.TRANSVERSE,
        8: Image.Transpose.ROTATE_90,
    }
)
_INVERSES = MappingProxyType({6: 8, 8: 6})


def read_picture(path: Path, min_side: int = 224, orientation: int | None = None) -> Picture:
    """The photo, reduced as far as is cheap while its shorter side stays at least `min_side`.

    The format is told by content. An Exif `orientation` takes the place of the file's own. Safe to
    call from several threads.
    """
    with open_photo(path) as file:
        picture, own = (_read_raw if holds_raw(file, path) else _read_image)(file, min_side)
    if orientation in (None, own):
        return picture
    return _turned(_turned(picture, _INVERSES.get(own, own)), orientation or own)


def _read_raw(file: BinaryIO, min_side: int) -> tuple[Picture, int]:
    """The upright picture, and the orientation that made it so."""
    with room_for(file.seek(0, SEEK_END) // 4):  # A RAW is read whole, and a pixel is four bytes.
        rendering = render(file, min_side)
    if rendering is None:
        with suppress(OSError):  # Perhaps a TIFF under a RAW's name.
            picture, orientation = _read_image(file, min_side)
            if min(picture.pixels.shape[:2]) >= MIN_PREVIEW_SIDE:
                return picture, orientation
        raise UnreadablePhotoError("a RAW that is damaged or unknown to LibRaw, with no preview")
    metadata = file_metadata(file)
    orientation = rendering.orientation or metadata.orientation
    stored = Picture(
        np.asarray(_reduced(rendering.image, min_side)), *rendering.size, metadata.taken
    )
    # A preview that the camera stored upright has had the file's turn.
    return _turned(stored, orientation), metadata.orientation if orientation == 1 else orientation


def _read_image(file: BinaryIO, min_side: int) -> tuple[Picture, int]:
    """The upright picture, and the orientation that made it so."""
    with open_image(file) as image:
        size = image.size
        # A PNG's metadata may follow its pixels, and other formats drop theirs as they load.
        metadata = None if image.format == "PNG" else metadata_of(image)
        small = _decode(image, file, min_side)
        metadata = metadata or metadata_of(image)
        # Pillow turns a TIFF itself. libheif turns a HEIC, and its plugin then resets the tag.
        picture = Picture(np.asarray(small), *size, metadata.taken)
        if image.format != "TIFF":
            picture = _turned(picture, metadata.orientation)
        return picture, image.info.get("original_orientation") or metadata.orientation


def _turned(picture: Picture, orientation: int) -> Picture:
    """The picture after the turn that an Exif orientation asks for."""
    if orientation not in _UPRIGHT:
        return picture
    pixels = np.asarray(Image.fromarray(picture.pixels).transpose(_UPRIGHT[orientation]))
    width, height = picture.width, picture.height
    return Picture(
        pixels, *((width, height) if orientation < 5 else (height, width)), picture.taken
    )


def _decode(image: ImageFile.ImageFile, file: BinaryIO, min_side: int) -> Image.Image:
    try:
        return _reduced(image, min_side)
    except OSError as error:
        if image.format not in _JPEG_FORMATS or "truncated" not in str(error):
            raise
    return _cut_short(file, min_side)


def _reduced(image: Image.Image, min_side: int) -> Image.Image:
    """Small sRGB pixels. `draft` scales a JPEG as it decodes, and picks a HEIC's thumbnail."""
    whole = image.width * image.height
    image.draft(None, (min_side, min_side))
    # A progressive JPEG keeps all its coefficients in memory, however small the output.
    with room_for(whole if image.info.get("progressive") else image.width * image.height):
        image.load()
        factor = max(1, min(image.size) // min_side)
        small = to_eight_bits(image).reduce(factor)
        image.close()  # Frees the whole image before the next thread's turn.
    return to_srgb(small, image.info.get("icc_profile"))


def _cut_short(file: BinaryIO, min_side: int) -> Image.Image:
    """The image in a JPEG that lacks its end, unless too much of it is missing.

    Given an end marker, libjpeg fills the missing rows with grey.
    """
    file.seek(0)
    small = _reduced(open_image(BytesIO(file.read() + b"\xff\xd9")), min_side)
    pixels = np.asarray(small)
    filled = (pixels == pixels[-1, -1]).all(axis=(1, 2))
    missing = np.logical_and.accumulate(filled[::-1]).mean()
    if missing > MAX_MISSING_SHARE:
        raise UnreadablePhotoError(f"the file is cut short: {missing:.0%} of the photo is missing")
    return small
