"""From whatever a file holds to 8-bit sRGB."""

from functools import lru_cache
from io import BytesIO
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageCms

from petrilens.vision.io.hdr import CodePoints, as_srgb

_WITH_ALPHA = MappingProxyType({"RGBA": "RGB", "LA": "L"})


def from_samples(samples: NDArray[Any], bits: int) -> Image.Image:
    """An 8-bit image of (height, width[, channels]) integers of so many `bits`, or of floats."""
    if samples.dtype.kind == "f":  # Floats have no agreed white, beyond that it is at least 1.
        floats = np.nan_to_num(samples.astype(np.float32), copy=False, posinf=0, neginf=0)
        floats *= 255 / max(float(floats.max()), 1)
        samples = floats.clip(0, 255, out=floats)
    elif bits != 8:
        samples = samples >> (bits - 8) if bits > 8 else samples * (255 // (2**bits - 1))
    pixels = np.atleast_3d(samples.astype(np.uint8, copy=False))
    return Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels[..., :4])


def to_eight_bits(image: Image.Image) -> Image.Image:
    """The image in a mode whose pixels can be averaged: no palette, and 8 bits a channel."""
    if image.mode == "F" or image.mode.startswith("I"):
        return _scaled_grey(image)
    if image.has_transparency_data:
        mode = "LA" if image.mode in ("1", "L", "LA") else "RGBA"
    else:
        mode = {"1": "L", "L": "L", "CMYK": "CMYK", "LAB": "LAB"}.get(image.mode, "RGB")
    return image if image.mode == mode else image.convert(mode)


def to_srgb(image: Image.Image, profile: bytes | None, stated: CodePoints | None) -> Image.Image:
    """An 8-bit image in sRGB, with white behind what is transparent.

    Its ICC profile counts before the `stated` code points, unless either says that it is HDR.
    """
    alpha = image.getchannel("A") if image.mode in _WITH_ALPHA else None
    if alpha is not None:
        image = image.convert(_WITH_ALPHA[image.mode])
    if isinstance(profile, bytes) and profile and not (stated and stated.is_hdr):
        stated = _hdr_of(profile)
    if stated and not stated.is_srgb:
        image = Image.fromarray(as_srgb(np.asarray(image.convert("RGB"), np.float32) / 255, stated))
    elif isinstance(profile, bytes) and (transform := _transform(profile, image.mode)):
        image = transform.apply(image)
    elif image.mode != "RGB":
        image = image.convert("RGB")
    if alpha is None:
        return image
    return Image.composite(image, Image.new("RGB", image.size, "white"), alpha)


def _scaled_grey(image: Image.Image) -> Image.Image:
    """A grey image of over 8 bits, scaled to 8.

    Pillow's own conversion clips at 255, which turns such an image white.
    """
    if image.mode.startswith("I;16"):
        bits = getattr(image, "tag_v2", {}).get(ExifTags.Base.BitsPerSample, (16,))[0]
        return from_samples(np.asarray(image), bits)
    return from_samples(np.asarray(image, np.float32), 32)


def _hdr_of(profile: bytes) -> CodePoints | None:
    """The code points in an ICC profile's `cicp` tag, if they are those of HDR."""
    colours = CodePoints(*profile.partition(b"cicp\0\0\0\0")[2][:2])
    return colours if colours.is_hdr else None


@lru_cache(maxsize=16)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """The conversion from an ICC profile to sRGB.

    It is None where the profile is sRGB already, is damaged, or is for another colour space.
    """
    try:
        source = ImageCms.ImageCmsProfile(BytesIO(profile))
        if (source.profile.profile_description or "").startswith(("sRGB IEC", "sRGB built-in")):
            return None
        return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    except OSError, ValueError, ImageCms.PyCMSError:
        return None
