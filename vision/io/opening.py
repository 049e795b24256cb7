"""Opening a photo's file within the limits, with every failure turned into a reason."""

import logging
import os
import stat
import threading
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO

import pillow_heif
from PIL import ExifTags, Image, ImageFile, PngImagePlugin, UnidentifiedImageError

from petrilens.errors import UnreadablePhotoError
from petrilens.vision.io.formats import (
    HEAD_BYTES,
    MAX_FILE_BYTES,
    MAX_PIXELS,
    MAX_VIDEO_BYTES,
    VIDEO_SUFFIXES,
)

LARGE_PIXELS = 50_000_000
"""Threads take turns to hold more pixels than this, so memory does not grow with the cores."""

MAX_METADATA_BYTES = 32 * 2**20
"""The largest XMP packet, which edit histories with drawn masks bring to a few megabytes."""

# Pillow knows dozens more, some barely maintained and one that runs Ghostscript. JPEG covers MPO.
_FORMATS = ("JPEG", "PNG", "AVIF", "HEIF", "WEBP", "TIFF", "GIF", "BMP")
_TOO_MANY_PIXELS = f"larger than the limit of {MAX_PIXELS // 10**6} megapixels"
_LARGE_IMAGE_LOCK = threading.RLock()

# Pillow takes these settings only for the whole process. Its own limits are below real photos,
# and it warns of the flawed Exif blocks that many cameras write, which a user cannot act on.
pillow_heif.register_heif_opener()
if Image.MAX_IMAGE_PIXELS is not None:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)
PngImagePlugin.MAX_TEXT_CHUNK = max(PngImagePlugin.MAX_TEXT_CHUNK, MAX_METADATA_BYTES)
warnings.filterwarnings("ignore", module=r"PIL\.(Tiff|Jpeg)ImagePlugin", category=UserWarning)
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
logging.getLogger("tifffile").addHandler(logging.NullHandler())
# glibc keeps freed blocks of up to 32 MiB for the thread that held them, and returns larger ones.
Image.core.set_block_size(64 * 2**20)  # type: ignore[attr-defined]


@contextmanager
def open_photo(path: Path) -> Iterator[BinaryIO]:
    """The file, read-only. Whatever goes wrong while it is open is an UnreadablePhotoError."""
    try:
        is_video = path.suffix.lower() in VIDEO_SUFFIXES
        _check_file(path.stat(), MAX_VIDEO_BYTES if is_video else MAX_FILE_BYTES)
        with path.open("rb") as file:
            yield file
    except UnreadablePhotoError:
        raise
    except Exception as error:  # Decoders raise nearly every built-in type on damaged data.
        raise UnreadablePhotoError(_reason(error)) from error


def head_of(file: BinaryIO) -> bytes:
    """The bytes that tell a file's format."""
    file.seek(0)
    return file.read(HEAD_BYTES)


def open_image(file: BinaryIO) -> ImageFile.ImageFile:
    """The image with its header read and no pixel decoded."""
    image = Image.open(file, formats=_FORMATS)
    check_size(*image.size)
    return image


def orientation_of(image: Image.Image) -> int:
    """The Exif orientation of an open image. A damaged block counts as absent."""
    with suppress(Exception):
        # PNG's own getexif would decode the whole image to look behind it.
        if (found := Image.Image.getexif(image).get(ExifTags.Base.Orientation, 1)) in range(1, 9):
            return int(found)
    return 1


def check_size(width: int, height: int) -> None:
    """Refuse a photo past the limit of pixels."""
    if width * height > MAX_PIXELS:
        raise UnreadablePhotoError(f"{width}×{height} is {_TOO_MANY_PIXELS}")


def room_for(pixels: int) -> AbstractContextManager[object]:
    """A context that waits until so many pixels may be held in memory."""
    return _LARGE_IMAGE_LOCK if pixels > LARGE_PIXELS else nullcontext()


def _check_file(status: os.stat_result, limit: int) -> None:
    if not stat.S_ISREG(status.st_mode):
        raise UnreadablePhotoError("not a regular file")
    if status.st_size == 0:
        raise UnreadablePhotoError("the file is empty")
    if status.st_size > limit:
        raise UnreadablePhotoError(f"larger than the limit of {limit // 2**30} GiB")


def _reason(error: Exception) -> str:
    if isinstance(error, UnidentifiedImageError):
        return "not a photo in a supported format, or its header is damaged"
    if isinstance(error, Image.DecompressionBombError):
        return _TOO_MANY_PIXELS
    if isinstance(error, MemoryError):
        return "not enough memory to decode it"
    if isinstance(error, OSError) and error.strerror:
        return f"cannot be read: {error.strerror.lower()}"
    return f"damaged: {' '.join(str(error).split()) or type(error).__name__}"
