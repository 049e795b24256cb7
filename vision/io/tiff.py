"""The TIFF files that Pillow cannot read: those of scanners, and DNGs that hold JPEG XL."""

from contextlib import suppress
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from tifffile import PHOTOMETRIC, TiffFile, TiffPage

from petrilens.errors import UnreadablePhotoError
from petrilens.vision.io.colour import from_samples
from petrilens.vision.io.containers import MAX_DIRECTORIES
from petrilens.vision.io.hdr import encoded
from petrilens.vision.io.opening import check_size, room_for

_PREVIEWS = (PHOTOMETRIC.RGB, PHOTOMETRIC.YCBCR)
_GREYS = (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE)
_SRGB_TO_XYZ = ((0.4124, 0.3576, 0.1805), (0.2126, 0.7152, 0.0722), (0.0193, 0.1192, 0.9505))


def read_tiff(file: BinaryIO) -> tuple[Image.Image, int]:
    """The first page that is no thumbnail, not yet turned, and its Exif orientation."""
    file.seek(0)
    with TiffFile(file) as tiff:
        pages = _pages(tiff)
        page = next((page for page in pages if not page.is_reduced), pages[0])
        return _image(page), int(page.tags.valueof("Orientation", 1))


def dng_image(file: BinaryIO, min_side: int) -> Image.Image | None:
    """A DNG's smallest preview that is large enough, or else its linear data, developed."""
    file.seek(0)
    with suppress(Exception), TiffFile(file) as tiff:
        pages = sorted(_pages(tiff), key=_shorter_side)
        for page in pages:
            if page.photometric in _PREVIEWS and _shorter_side(page) >= min_side:
                return _image(page)
        for page in reversed(pages):
            # A lossy DNG's values need the curves of its opcodes.
            if page.photometric == PHOTOMETRIC.LINEAR_RAW and "OpcodeList2" not in page.tags:
                return _developed(page, tiff.pages.first, min_side)
            if page.photometric in _PREVIEWS:
                return _image(page)
    return None


def _pages(tiff: TiffFile) -> list[TiffPage]:
    chain = (*tiff.pages[:MAX_DIRECTORIES], *(tiff.pages.first.pages or [])[:MAX_DIRECTORIES])
    return [page for page in chain if isinstance(page, TiffPage)]


def _shorter_side(page: TiffPage) -> int:
    return min(page.imagewidth, page.imagelength)


def _samples(page: TiffPage) -> NDArray[Any]:
    """(height, width, channels), however the file orders them."""
    check_size(page.imagewidth, page.imagelength * -(-page.samplesperpixel // 4))
    planes = page.asarray(squeeze=False, maxworkers=1)[:, 0]
    return planes[0] if len(planes) == 1 else np.moveaxis(planes[..., 0], 0, -1)


def _image(page: TiffPage) -> Image.Image:
    """The page's colour channels. What a scanner adds to them, such as infrared, is left out."""
    with room_for(4 * page.imagewidth * page.imagelength):
        samples, bits = _samples(page), page.bitspersample
        if page.photometric == PHOTOMETRIC.CIELAB:  # Its a and b have a sign, as in Pillow's bytes.
            lab = np.asarray(from_samples(samples[..., :3], bits))
            return Image.frombytes("LAB", lab.shape[1::-1], lab.tobytes())
        if page.photometric not in (*_PREVIEWS, *_GREYS):
            raise UnreadablePhotoError("a TIFF in a colour space that is not supported")
        image = from_samples(samples[..., : 3 if page.photometric in _PREVIEWS else 1], bits)
    if page.photometric == PHOTOMETRIC.MINISWHITE:
        image = image.point(lambda value: 255 - value)
    image.info["icc_profile"] = page.iccprofile
    return image


def _developed(page: TiffPage, first: TiffPage, min_side: int) -> Image.Image:
    """Demosaiced sensor data in sRGB, by chapters 5 and 6 of the DNG specification."""
    step = max(1, _shorter_side(page) // (2 * min_side))
    with room_for(4 * page.imagewidth * page.imagelength):
        samples = _samples(page)[::step, ::step, :3].copy()
    full = 1 if samples.dtype.kind == "f" else 2**page.bitspersample - 1
    if (table := page.tags.valueof("LinearizationTable")) is not None:
        samples = np.take(table, samples, mode="clip")
    black, white = _numbers(page, "BlackLevel", 0).mean(), _numbers(page, "WhiteLevel", full).max()
    light = ((samples - black) / (white - black) / _numbers(first, "AsShotNeutral", 1)).clip(0, 1)
    matrix = _numbers(first, "ColorMatrix2" if "ColorMatrix2" in first.tags else "ColorMatrix1", 0)
    if matrix.size == 9 and light.shape[2] == 3:
        to_camera = matrix.reshape(3, 3) @ _SRGB_TO_XYZ
        light = light @ np.linalg.inv(to_camera / to_camera.sum(axis=1, keepdims=True)).T
    return from_samples(encoded(light * 2 ** _numbers(first, "BaselineExposure", 0)), 8)


def _numbers(page: TiffPage, name: str, default: float) -> NDArray[np.float64]:
    """A tag's values, with its fractions divided."""
    if (tag := page.tags.get(name)) is None:
        return np.array([default], float)
    values = np.array(tag.value, float).ravel()
    return values[::2] / values[1::2] if "RATIONAL" in tag.dtype_name else values
