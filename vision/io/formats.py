"""Which files are photos, by name and by their first bytes. Scanning uses it, so it stays light."""

import re
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Literal

type Container = Literal["jpeg", "png", "webp", "gif", "bmp", "heif", "tiff", "raw", "cr3", "raf"]

MAX_PIXELS = 250_000_000
"""Above the 200 megapixels of the largest phone sensors."""

MAX_FILE_BYTES = 2**31
"""Above an uncompressed 16-bit TIFF of MAX_PIXELS."""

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
    "jpg jpeg jpe jfif mpo png apng heic heif hif avif webp tif tiff gif bmp"
)
UNSUPPORTED_SUFFIXES = suffixes("jxl jp2 j2k jxr psd psb xcf exr hdr tga pcx pcd ppm pgm pnm")
"""Images that a user may expect to be read, so that passing over them silently would mislead."""

_SIGNATURES: Mapping[Container, re.Pattern[bytes]] = MappingProxyType(
    {
        "jpeg": re.compile(rb"\xff\xd8\xff"),
        "png": re.compile(rb"\x89PNG\r\n\x1a\n"),
        "webp": re.compile(rb"RIFF....WEBP", re.S),
        "gif": re.compile(rb"GIF8[79]a"),
        "bmp": re.compile(rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0", re.S),
        "heif": re.compile(rb"....ftyp(hei[cxms]|hev[cxms]|m[is]f1|avi[fs])", re.S),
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
