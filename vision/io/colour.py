"""From whatever a file holds to 8-bit sRGB."""

from functools import lru_cache
from io import BytesIO
from types import MappingProxyType

import numpy as np
from PIL import ExifTags, Image, ImageCms

_WITH_ALPHA = MappingProxyType({"RGBA": "RGB", "LA": "L"})


def to_eight_bits(image: Image.Image) -> Image.Image:
    """The image in a mode whose pixels can be averaged: no palette, and 8 bits a channel."""
    if image.mode == "F" or image.mode.startswith("I"):
        return _scaled_grey(image)
    if image.has_transparency_data:
        mode = "LA" if image.mode in ("1", "L", "LA") else "RGBA"
    else:
        mode = {"1": "L", "L": "L", "CMYK": "CMYK", "LAB": "LAB"}.get(image.mode, "RGB")
    return image if image.mode == mode else image.convert(mode)


def to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """An 8-bit image converted through its ICC profile, with white behind what is transparent."""
    alpha = image.getchannel("A") if image.mode in _WITH_ALPHA else None
    if alpha is not None:
        image = image.convert(_WITH_ALPHA[image.mode])
    transform = _transform(profile, image.mode) if isinstance(profile, bytes) else None
    if transform is not None:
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
    values = np.asarray(image)
    if image.mode.startswith("I;16"):
        bits = getattr(image, "tag_v2", {}).get(ExifTags.Base.BitsPerSample, (16,))[0]
        return Image.fromarray((values >> (bits - 8)).astype(np.uint8))
    # Floats and 32-bit integers have no agreed white, beyond that it is at least 1.
    floats = np.nan_to_num(values.astype(np.float32), copy=False, posinf=0, neginf=0)
    floats *= 255 / max(float(floats.max()), 1)
    return Image.fromarray(floats.clip(0, 255, out=floats).astype(np.uint8))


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
