"""Camera RAW files: the previews that they embed, and LibRaw's development of their sensor data."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import rawpy
from PIL import ExifTags, Image

from petrilens.vision.io.containers import tiff_directories
from petrilens.vision.io.formats import container_of, is_raw
from petrilens.vision.io.opening import LARGE_PIXELS, check_size, head_of, open_image, room_for

MIN_PREVIEW_SIDE = 120
"""A smaller preview does not stand in for a RAW that LibRaw rejects."""

MAX_PREVIEWS = 64
"""How many places that start like a JPEG are tried in such a file."""

_Tag = ExifTags.Base
_SENSOR_DATA = (32803, 34892)  # The photometric interpretations of a colour filter and linear raw.
_EXIF_ORIENTATIONS = (1, 2, 4, 3, 5, 8, 6, 7)  # By LibRaw's flip.
_JPEG_START = re.compile(rb"\xff\xd8\xff[\xc4\xdb\xe0-\xef\xfe]")
_PREVIEW_BYTES = 32 * 2**20


@dataclass(frozen=True)
class Rendering:
    """A RAW as an image that is not yet turned, with the size of the photo that it stands for."""

    image: Image.Image
    size: tuple[int, int]
    orientation: int | None


def holds_raw(file: BinaryIO, path: Path) -> bool:
    """Whether the content is a RAW. The name decides only where the content cannot."""
    container = container_of(head_of(file))
    if container == "tiff" and not is_raw(path):
        with suppress(Exception):
            return any(
                _Tag.DNGVersion in tags or tags.get(_Tag.PhotometricInterpretation) in _SENSOR_DATA
                for tags in tiff_directories(file)
            )
    return container in ("raw", "cr3", "raf") or (container in ("tiff", None) and is_raw(path))


def render(file: BinaryIO, min_side: int) -> Rendering | None:
    """The preview where it is large enough, else the developed photo, else any usable preview."""
    file.seek(0)
    with suppress(rawpy.LibRawError), rawpy.imread(file) as raw:
        return _by_libraw(raw, min_side)
    preview = max(_embedded_jpegs(file), key=lambda image: min(image.size), default=None)
    if preview is None or min(preview.size) < min_side:
        from petrilens.vision.io.tiff import dng_image

        found = filter(None, (preview, dng_image(file, min_side)))
        preview = max(found, key=lambda image: min(image.size), default=None)
    if preview is None or min(preview.size) < MIN_PREVIEW_SIDE:
        return None
    return Rendering(preview, _recorded_size(file, preview.size), None)


def _by_libraw(raw: rawpy.RawPy, min_side: int) -> Rendering:
    sizes = raw.sizes
    size = (sizes.crop_width or sizes.width, sizes.crop_height or sizes.height)
    check_size(sizes.raw_width, sizes.raw_height)
    orientation = _EXIF_ORIENTATIONS[sizes.flip % 8]
    preview = _preview(raw)
    if preview is not None and min(preview.size) >= min(min_side, min(size) // 2):
        if (preview.width - preview.height) * (size[0] - size[1]) < 0 and orientation >= 5:
            return Rendering(preview, (size[1], size[0]), 1)  # The camera stored it upright.
        return Rendering(preview, size, orientation)
    with room_for(LARGE_PIXELS + 1):  # LibRaw holds some ten bytes a pixel.
        pixels = raw.postprocess(
            half_size=min(size) >= 2 * min_side, use_camera_wb=True, user_flip=0, gamma=(2.4, 12.92)
        )
    return Rendering(Image.fromarray(pixels), size, orientation)


def _preview(raw: rawpy.RawPy) -> Image.Image | None:
    with suppress(rawpy.LibRawError, OSError):
        thumbnail = raw.extract_thumb()
        if thumbnail.format == rawpy.ThumbFormat.JPEG:
            return open_image(BytesIO(thumbnail.data))
        return Image.fromarray(thumbnail.data)
    return None


def _embedded_jpegs(file: BinaryIO) -> Iterator[Image.Image]:
    """Yield the JPEGs that are found anywhere in the file.

    Every maker embeds plain JPEGs, so this works for a format that is not yet known.
    """
    file.seek(0)
    data = file.read()
    for start in islice(_JPEG_START.finditer(data), MAX_PREVIEWS):
        with suppress(Exception):
            image = open_image(BytesIO(data[start.start() : start.start() + _PREVIEW_BYTES]))
            if image.mode == "RGB":
                yield image


def _recorded_size(file: BinaryIO, preview: tuple[int, int]) -> tuple[int, int]:
    """The largest size that the file's TIFF directories state, if it has any."""
    sizes = [preview]
    with suppress(Exception):
        for tags in tiff_directories(file):
            sizes.append((int(tags.get(_Tag.ImageWidth, 0)), int(tags.get(_Tag.ImageLength, 0))))
    size = max(sizes, key=min)
    check_size(*size)
    return size
