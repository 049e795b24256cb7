"""The files of photos as they lie on disk: one alone, or several as a ZIP archive."""

import os
import secrets
from collections.abc import Buffer, Iterable, Iterator, Sequence
from dataclasses import dataclass
from io import RawIOBase
from itertools import count
from pathlib import Path
from typing import override
from zipfile import ZipFile, ZipInfo

from petrilens.errors import UnreadablePhotoError
from petrilens.files.identity import path_to_text, text_to_path
from petrilens.library import Library

_BLOCK = 1 << 20


@dataclass(frozen=True)
class Offer:
    """An archive that can be fetched once by its `key`. `missing` photos have no file now."""

    key: str
    files: int
    missing: int


class Originals:
    """Finds the files of photos by their ids."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._offered: dict[str, list[Path]] = {}

    def files(self, photos: Iterable[str]) -> list[Path]:
        """One file for each photo that has a readable one. It is an error if none has."""
        copies = (map(text_to_path, one.paths) for one in self._library.facts(photos))
        found = [path for paths in copies if (path := next(filter(_is_readable, paths), None))]
        if not found:
            raise UnreadablePhotoError("The original is not there. Is its drive plugged in?")
        return found

    def offer(self, photos: Sequence[str]) -> Offer:
        """Note the files of several photos, as an address is too short to name them."""
        key, unique = secrets.token_hex(16), dict.fromkeys(photos)
        files = self.files(unique)
        if len(unique) > 1:
            self._offered[key] = files
        return Offer(key, len(files), len(unique) - len(files))

    def archive(self, key: str) -> Iterator[bytes]:
        """The bytes of an offered archive, which is never held whole."""
        if (files := self._offered.pop(key, None)) is None:
            raise UnreadablePhotoError("That download was fetched already. Ask for it again.")
        return _zipped(files)


def _is_readable(path: Path) -> bool:
    return path.is_file() and os.access(path, os.R_OK)


class _Pipe(RawIOBase):
    """Collects what is written until it is drained."""

    def __init__(self) -> None:
        self._data = bytearray()

    @override
    def write(self, data: Buffer, /) -> int:
        self._data += (view := memoryview(data))
        return view.nbytes

    def drain(self) -> bytes:
        data, self._data = self._data, bytearray()
        return bytes(data)


def _zipped(files: Sequence[Path]) -> Iterator[bytes]:
    pipe, taken = _Pipe(), set[str]()
    with ZipFile(pipe, "w") as archive:
        for path in files:
            name = next(one for one in _names(path) if one.casefold() not in taken)
            taken.add(name.casefold())
            entry = ZipInfo.from_file(path, name, strict_timestamps=False)
            with path.open("rb") as source, archive.open(entry, "w") as target:
                while block := source.read(_BLOCK):
                    target.write(block)
                    yield pipe.drain()
    yield pipe.drain()


def _names(path: Path) -> Iterator[str]:
    """Yield the file's name, then numbered ones. Windows would read a backslash as a folder."""
    stem, suffix = (path_to_text(part).replace("\\", "_") for part in (path.stem, path.suffix))
    yield stem + suffix
    yield from (f"{stem}-{number}{suffix}" for number in count(2))
