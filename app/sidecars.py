"""Which XMP sidecar belongs to which photo.

darktable, digiKam and Immich name it `IMG_1.CR2.xmp`. Lightroom names it `IMG_1.xmp`, which
several photos may claim.
"""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Literal, Self

from petrilens.vision.formats import PHOTO_SUFFIXES, RAW_SUFFIXES

Style = Literal["darktable", "lightroom"]

_SUFFIX = ".xmp"


def split_name(name: str) -> tuple[str, str]:
    """A file name's stem and suffix, many times faster than a Path finds them."""
    stem, dot, suffix = name.rpartition(".")
    return (stem, dot + suffix) if stem else (name, "")


class Sidecars:
    """The sidecars of one folder, told from the names in it."""

    def __init__(self, folder: Path, names: Iterable[str]) -> None:
        self._folder = folder
        self._names = list(names)
        self._sidecars = {
            name[: -len(_SUFFIX)]: name
            for name in sorted(name for name in self._names if name.lower().endswith(_SUFFIX))
        }

    @classmethod
    def of(cls, folder: Path) -> Self:
        """Those of a folder as it is now. One that cannot be listed has none."""
        try:
            return cls(folder, os.listdir(folder))  # noqa: PTH208
        except OSError:
            return cls(folder, ())

    def existing(self, photo: str) -> list[Path]:
        """The sidecars that the photo of this name has."""
        stem = split_name(photo)[0]
        keys = [photo] if photo in self._sidecars else []
        if stem != photo and stem in self._sidecars and self._owns_stem(photo):
            keys.append(stem)
        return [self._folder / self._sidecars[key] for key in keys]

    def to_write(self, photo: str, style: Style) -> list[Path]:
        """The sidecars that it has, or else the one to make."""
        short = style == "lightroom" and self._owns_stem(photo)
        name = split_name(photo)[0] if short else photo
        return self.existing(photo) or [self._folder / (name + _SUFFIX)]

    def mtime_ns(self, photo: str) -> int:
        """When one of its sidecars last changed, or 0 where it has none."""
        newest = 0
        for sidecar in self.existing(photo) if self._sidecars else ():
            with suppress(OSError):
                newest = max(newest, sidecar.stat().st_mtime_ns)
        return newest

    def _owns_stem(self, photo: str) -> bool:
        """Of photos that share a stem, the RAW has the short name, as in Lightroom. Else none."""
        rivals = self._photos_by_stem.get(split_name(photo)[0], [photo])
        raws = [name for name in rivals if split_name(name)[1].lower() in RAW_SUFFIXES]
        native = [name for name in raws if not name.lower().endswith(".dng")]
        return (native or raws or rivals) == [photo]

    @cached_property
    def _photos_by_stem(self) -> dict[str, list[str]]:
        photos = defaultdict(list)
        for name in self._names:
            stem, suffix = split_name(name)
            if suffix.lower() in PHOTO_SUFFIXES:
                photos[stem].append(name)
        return photos
