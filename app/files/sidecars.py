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

from petrilens.files.takeout import takeout_names
from petrilens.vision.io.formats import PHOTO_SUFFIXES, RAW_SUFFIXES

Style = Literal["darktable", "lightroom"]

_SUFFIX = ".xmp"


def split_name(name: str) -> tuple[str, str]:
    """A file name's stem and suffix, many times faster than a Path finds them."""
    stem, dot, suffix = name.rpartition(".")
    return (stem, dot + suffix) if stem else (name, "")


def _spelling(folder: Path, stem: str, suffix: str) -> list[str]:
    """The one name, if any, under which a file exists with its suffix in lower or upper case."""
    names = (stem + suffix, stem + suffix.upper())
    return next(([name] for name in names if os.path.lexists(f"{folder}{os.sep}{name}")), [])


def _rivals(photo: Path) -> list[str]:
    stem, own = split_name(photo.name)
    others = PHOTO_SUFFIXES - {own.lower()}
    return [name for suffix in others for name in _spelling(photo.parent, stem, suffix)]


class Sidecars:
    """The sidecars of one folder, told from the names in it."""

    def __init__(self, folder: Path, names: Iterable[str]) -> None:
        self._folder = folder
        self._names = list(names)
        self._json = {name for name in self._names if name.endswith(".json")}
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

    @classmethod
    def beside(cls, photo: Path) -> Self:
        """Those of one photo, found without listing a folder that may be huge."""
        stem = split_name(photo.name)[0]
        long, short = (_spelling(photo.parent, name, _SUFFIX) for name in (photo.name, stem))
        rivals = _rivals(photo) if short else []
        return cls(photo.parent, [photo.name, *long, *short, *rivals])

    def existing(self, photo: str) -> list[Path]:
        """The sidecars that the photo of this name has."""
        stem = split_name(photo)[0]
        keys = [photo] if photo in self._sidecars else []
        if stem != photo and stem in self._sidecars and self._owns_stem(photo):
            keys.append(stem)
        return [self._folder / self._sidecars[key] for key in keys]

    @classmethod
    def to_write(cls, photo: Path, style: Style) -> list[Path]:
        """The sidecars that a photo has, or else the one to make."""
        if existing := cls.beside(photo).existing(photo.name):
            return existing
        name = photo.name
        if style == "lightroom" and cls(photo.parent, [name, *_rivals(photo)])._owns_stem(name):
            name = split_name(name)[0]
        return [photo.with_name(name + _SUFFIX)]

    def mtime_ns(self, photo: str) -> int:
        """The sum of the times of its XMP and Takeout files, which any change to them alters."""
        sidecars = self.existing(photo) if self._sidecars else []
        if self._json and (name := next(filter(self._json.__contains__, takeout_names(photo)), "")):
            sidecars.append(self._folder / name)
        total = 0
        for sidecar in sidecars:
            with suppress(OSError):
                total += sidecar.stat().st_mtime_ns or 1
        return total % 2**63

    def has_photo_named(self, stem: str) -> bool:
        """Whether a photo in the folder has this name before its suffix."""
        return stem in self._photos_by_stem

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
