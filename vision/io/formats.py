"""Which files are photos or videos, by name and by their first bytes. It imports nothing slow."""

import re
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Literal

type Container = Literal[
    "jpeg", "png", "webp", "gif", "bmp", "heif", "jxl", "tiff", "raw", "cr3", "raf"
]
type MediaType = Literal["photo", "video", "raw"]

MAX_PIXELS = 250_000_000
"""Above the 200 megapixels of the largest phone sensors."""

MAX_FILE_BYTES = 2**31
"""Above an uncompressed 16-bit TIFF of MAX_PIXELS."""

MAX_VIDEO_BYTES = 2**36
"""Above an hour of 4K video from a camera."""

HEAD_BYTES = 32
"""How much of a file `container_of` needs."""


def suffixes(names: str) -> frozenset[str]:
    """File suffixes from their names, separated by spaces."""
    return frozenset(f".{name}" for name in names.split())


RAW_SUFFIXES = suffixes(
    "3fr arw cr2 cr3 crw dcr dng erf fff gpr iiq k25 kdc mef mos mrw nef nrw orf ori pef raf raw "
    "rw2 rwl sr2 srf srw x3f"
)
PHOTO_SUFFIXES = RAW_SUFFIXES | suffixes(
    "jpg jpeg jpe jfif mpo png apng heic heif hif avif jxl webp tif tiff gif bmp"
)
VIDEO_SUFFIXES = suffixes(
    "3g2 3gp asf avi dv flv m2t m2ts m4v mkv mov mp4 mpeg mpg mts ogv webm wmv"
)
MEDIA_SUFFIXES = PHOTO_SUFFIXES | VIDEO_SUFFIXES
UNSUPPORTED_SUFFIXES = suffixes("jp2 j2k jxr psd psb xcf exr hdr tga pcx pcd ppm pgm pnm")
"""Images that a user may expect to be read, so that passing over them silently would mislead."""

_SIGNATURES: Mapping[Container, re.Pattern[bytes]] = MappingProxyType(
    {
        "jpeg": re.compile(rb"\xff\xd8\xff"),
        "png": re.compile(rb"\x89PNG\r\n\x1a\n"),
        "webp": re.compile(rb"RIFF....WEBP", re.S),
        "gif": re.compile(rb"GIF8[79]a"),
        "bmp": re.compile(rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0", re.S),
        "heif": re.compile(rb"....ftyp(hei[cxms]|hev[cxms]|m[is]f1|avi[fs])", re.S),
        "jxl": re.compile(rb"\xff\x0a|\0\0\0\x0cJXL \r\n\x87\n"),
        "cr3": re.compile(rb"....ftypcrx ", re.S),
        "raf": re.compile(rb"FUJIFILMCCD-RAW"),
        # Canon's CR2 and CRW, Olympus, Panasonic, Minolta and Sigma. Other makers use plain TIFF.
        "raw": re.compile(rb"II\*\0....CR|II....HEAPCCDR|IIR[OS]|MMOR|IIU\0|\0MRM|FOVb", re.S),
        "tiff": re.compile(rb"II[*+]\0|MM\0[*+]"),
    }
)


def container_of(head: bytes) -> Container | None:
    """The kind of photo file that starts with these bytes, if any."""
    return next((name for name, start in _SIGNATURES.items() if start.match(head)), None)


def is_raw(path: Path) -> bool:
    """Whether the file is named as a camera RAW."""
    return path.suffix.lower() in RAW_SUFFIXES


def is_video(path: Path, head: bytes) -> bool:
    """Whether a file that starts with these bytes is read as a video.

    Phones and cloud services also give videos the names of photos, and photos those of videos.
    """
    named = path.suffix.lower() in VIDEO_SUFFIXES
    return container_of(head) is None and (named or head[4:8] == b"ftyp")
