"""The way up that the user gave a photo in an editor, which keeps that in a sidecar."""

from contextlib import suppress
from pathlib import Path
from types import MappingProxyType

from petrilens.errors import UnreadablePhotoError
from petrilens.files.sidecars import Sidecars
from petrilens.vision.io.decoding import own_orientation
from petrilens.vision.io.formats import VIDEO_SUFFIXES
from petrilens.vision.media import read_still
from petrilens.vision.sight import Picture
from petrilens.xmp.packet import MalformedXmpError, Packet, read_sidecar

_BY_TEXT = MappingProxyType({str(orientation): orientation for orientation in range(1, 9)})
_BY_FLIP = MappingProxyType(
    {f"{bits:02x}000000": one for bits, one in enumerate((1, 4, 2, 3, 5, 6, 8, 7))}
)
"""Exif's orientation for the parameter of darktable's `flip` module. Any other means the file's."""


def read_upright(photo: Path, min_side: int = 224) -> Picture:
    """A photo, or the frame that stands for a video, turned as the user's editor shows it."""
    return read_still(photo, min_side, sidecar_orientation(photo))


def sidecar_orientation(photo: Path) -> int | None:
    """The Exif orientation that a sidecar gives the photo, if that is not the file's own."""
    if photo.suffix.lower() in VIDEO_SUFFIXES:  # Programs only copy its rotation there.
        return None
    for path in Sidecars.beside(photo).existing(photo.name):
        with suppress(MalformedXmpError, UnreadablePhotoError):
            sidecar = read_sidecar(path)
            stated = _darktable_flip(sidecar) or _BY_TEXT.get(_text(sidecar, "tiff:Orientation"))
            if stated and stated != own_orientation(photo):
                return stated
    return None


def _darktable_flip(sidecar: Packet) -> int | None:
    """The orientation at the current step of darktable's history, if the user set one."""
    history, end = sidecar.structures("darktable:history"), _text(sidecar, "darktable:history_end")
    for step in reversed(history[: int(end[:9])] if end.isdecimal() else history):
        if step.get("darktable:operation") == "flip":
            is_off = step.get("darktable:enabled") == "0"
            return 1 if is_off else _BY_FLIP.get(step.get("darktable:params", ""))
    return None


def _text(packet: Packet, name: str) -> str:
    return next(iter(packet.items(name)), "")
