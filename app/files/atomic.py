"""Writing a file whole or not at all, and never over a photo."""

import errno
import os
import re
import secrets
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO, Self

import psutil

from petrilens.errors import PetrilensError
from petrilens.files.identity import path_to_text
from petrilens.vision.io.formats import HEAD_BYTES, MEDIA_SUFFIXES, container_of

_DRAFT = re.compile(r"\.petrilens-(\d{1,9})-[0-9a-f]{8}\.tmp")


@dataclass(frozen=True)
class FileKind:
    """What a command writes: its `name` for messages, and a test of a file that is there."""

    name: str
    is_one: Callable[[Path], bool]

    @classmethod
    def starting_with(cls, name: str, start: str) -> Self:
        """The UTF-8 files that start with this text, after any byte order mark."""

        def is_one(path: Path) -> bool:
            with path.open(encoding="utf-8-sig", errors="replace") as file:
                return file.read(len(start)) == start

        return cls(name, is_one)


@contextmanager
def write_atomically(
    path: Path, *, overwrite: bool = True, kind: FileKind | None = None
) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once the block ends well and the data is on disk.

    Given a `kind`, it replaces only an empty file or one of that kind; otherwise anything but an
    image. A file that is replaced keeps its mode and owner, and a link to it stays a link. A pipe
    or terminal, such as /dev/stdout, is written to directly.
    """
    try:
        if path.is_fifo() or path.is_char_device():
            with path.open("wb") as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))
        _check(target, overwrite, kind)
        target.parent.mkdir(parents=True, exist_ok=True)
        with _replacing(target) as file:
            yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        text = error.strerror or str(error)
        cause = text[:1].lower() + text[1:]
        raise PetrilensError(f"Cannot write {path_to_text(path)}: {cause}") from error


def _check(target: Path, overwrite: bool, kind: FileKind | None) -> None:
    if not target.exists():
        return
    with target.open("rb") as file:
        is_image = container_of(file.read(HEAD_BYTES)) or target.suffix.lower() in MEDIA_SUFFIXES
    is_own = kind is not None and kind.is_one(target)
    if is_image and not is_own:
        raise FileExistsError(
            errno.EEXIST, "it is an image, which is never replaced: pick a new name"
        )
    if not overwrite:
        raise FileExistsError(errno.EEXIST, "it exists already: pick a new name")
    if kind and not is_own and target.stat().st_size:
        raise FileExistsError(errno.EEXIST, f"it exists, and is no {kind.name}: pick a new name")
    if not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "it is read-only")


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    _clear_abandoned(target.parent)
    draft = target.with_name(f".petrilens-{os.getpid()}-{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                _copy_access(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


@lru_cache(maxsize=1024)
def _clear_abandoned(folder: Path) -> None:
    """Remove the drafts of killed commands. A folder may be huge, so it is listed once."""
    with suppress(OSError):
        for path in folder.iterdir():
            if (draft := _DRAFT.fullmatch(path.name)) and not psutil.pid_exists(int(draft[1])):
                path.unlink()


def _copy_access(source: Path, draft: Path) -> None:
    """Copy the mode and owner, where they can be set: memory cards and shares have none."""
    if sys.platform != "win32":
        status = source.stat()
        with suppress(OSError):
            os.chown(draft, -1, status.st_gid)
            os.chown(draft, status.st_uid, -1)
    with suppress(OSError):
        shutil.copymode(source, draft)
