"""From a file to upright sRGB pixels, decoding no more of them than are needed."""

from contextlib import suppress
from dataclasses import replace
from io import SEEK_END, BytesIO
from pathlib import Path
from types import MappingProxyType
from typing import BinaryIO

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageFile, UnidentifiedImageError

from petrilens.errors import UnreadablePhotoError
from petrilens.vision.io.colour import to_eight_bits, to_srgb
from petrilens.vision.io.containers import png_code_points
from petrilens.vision.io.formats import container_of
from petrilens.vision.io.hdr import CodePoints
from petrilens.vision.io.metadata import photo_metadata
from petrilens.vision.io.opening import head_of, open_image, open_photo, orientation_of, room_for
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
    return picture if orientation is None else _turned(picture, orientation, own)


def own_orientation(path: Path) -> int:
    """The orientation that a photo's file states. It is 1 for a HEIC, which libheif turns."""
    with open_photo(path) as file:
        if (container := container_of(head_of(file))) == "jxl":
            from petrilens.vision.io.jpeg_xl import jpeg_xl_orientation

            return jpeg_xl_orientation(path.read_bytes())
        if container in ("tiff", "raw", "cr3", "raf", None):
            return photo_metadata(file).orientation
        with open_image(file) as image:
            return orientation_of(image)


def _turned(picture: Picture, orientation: int, instead_of: int = 1) -> Picture:
    """The picture after the turn that an Exif orientation asks for, `instead_of` an earlier one."""
    if orientation == instead_of:
        return picture
    for turn in (_INVERSES.get(instead_of, instead_of), orientation):
        if turn in _UPRIGHT:
            pixels = np.asarray(Image.fromarray(picture.pixels).transpose(_UPRIGHT[turn]))
            size = (picture.width, picture.height)
            width, height = size if turn < 5 else size[::-1]
            picture = replace(picture, pixels=pixels, width=width, height=height)
    return picture


def _read_raw(file: BinaryIO, min_side: int) -> tuple[Picture, int]:
    """The upright picture, and the orientation that made it so."""
    with room_for(file.seek(0, SEEK_END) // 4):  # A RAW is read whole, and a pixel is four bytes.
        rendering = render(file, min_side)
    if rendering is None:
        with suppress(OSError, ValueError):  # Perhaps a TIFF under a RAW's name.
            picture, orientation = _read_image(file, min_side)
            if min(picture.pixels.shape[:2]) >= MIN_PREVIEW_SIDE:
                return picture, orientation
        raise UnreadablePhotoError("a RAW that is damaged or unknown to LibRaw, with no preview")
    own = photo_metadata(file).orientation
    orientation = rendering.orientation or own
    stored = Picture(np.asarray(_reduced(rendering.image, min_side)), *rendering.size)
    # A preview that the camera stored upright has had the file's turn.
    return _turned(stored, orientation), own if orientation == 1 else orientation


def _read_image(file: BinaryIO, min_side: int) -> tuple[Picture, int]:
    """The upright picture, and the orientation that made it so."""
    container = container_of(head_of(file))
    if container == "jxl":
        from petrilens.vision.io.jpeg_xl import read_jpeg_xl

        file.seek(0)
        image = read_jpeg_xl(file.read())
        return _picture(image, min_side), image.info["original_orientation"]
    if container == "tiff" and not _pillow_reads(file):
        from petrilens.vision.io.tiff import read_tiff

        image, orientation = read_tiff(file)
        return _turned(_picture(image, min_side), orientation), orientation
    with open_image(file) as image:
        size = image.size
        image.info["code_points"] = _code_points(image, file)
        # A PNG's Exif may follow its pixels, and other formats drop theirs as they load.
        orientation = 0 if image.format == "PNG" else orientation_of(image)
        picture = Picture(np.asarray(_decode(image, file, min_side)), *size)
        orientation = orientation or orientation_of(image)
        # Pillow turns a TIFF itself. libheif turns a HEIC, and its plugin then resets the tag.
        if image.format != "TIFF":
            picture = _turned(picture, orientation)
        return picture, image.info.get("original_orientation") or orientation


def _picture(image: Image.Image, min_side: int) -> Picture:
    size = image.size
    return Picture(np.asarray(_reduced(image, min_side)), *size)


def _pillow_reads(file: BinaryIO) -> bool:
    """Whether Pillow knows a TIFF's samples and compression, and its first page is the photo."""
    with suppress(UnidentifiedImageError, KeyError), open_image(file) as image:
        return not image.getexif().get(ExifTags.Base.NewSubfileType, 0) & 1
    return False


def _code_points(image: ImageFile.ImageFile, file: BinaryIO) -> CodePoints | None:
    """The colours that an open HEIC, AVIF or PNG states by their numbers."""
    stated = image.info.get("nclx_profile")
    with suppress(Exception):
        if image.format == "PNG":
            return CodePoints(*png_code_points(file))
        if image.format == "AVIF":  # Pillow does not tell them, and libheif reads the same header.
            file.seek(0)
            stated = pillow_heif.open_heif(file).info["nclx_profile"]
    if not stated:
        return None
    return CodePoints(stated["color_primaries"], stated["transfer_characteristics"])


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
    # A film scanner keeps its infrared pass where alpha would be, and it is nowhere opaque.
    if (
        image.format == "TIFF"
        and small.has_transparency_data
        and np.asarray(small)[..., -1].max() < 255
    ):
        small = small.convert(small.mode.removesuffix("A"))
    return to_srgb(small, image.info.get("icc_profile"), image.info.get("code_points"))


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
