"""Finding the photos under the paths that a user names. No one file or folder ends a scan."""

import os
import stat
import sys
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from petrilens.errors import PetrilensError
from petrilens.files.exclusions import Exclusions
from petrilens.files.identity import path_to_text
from petrilens.files.junk import CACHE_TAG, NOT_PHOTOS, is_junk_file, is_junk_folder
from petrilens.files.paths import real_path
from petrilens.files.sidecars import Sidecars, split_name
from petrilens.folders import expand_home
from petrilens.results import Skipped
from petrilens.vision.io.formats import (
    HEAD_BYTES,
    MEDIA_SUFFIXES,
    UNSUPPORTED_SUFFIXES,
    container_of,
)

LIVE_PHOTO_SECONDS = 6
"""A video that is no longer, and has the name of a photo beside it, is that photo's motion."""

_LIVE_SUFFIXES = (".mov", ".mp4")


@dataclass(frozen=True, slots=True)
class Found:
    """A photo's or video's file. `sidecar_mtime_ns` changes with its sidecars; 0 is for none."""

    path: Path
    size: int
    mtime_ns: int
    sidecar_mtime_ns: int = 0
    inode: int = field(default=0, compare=False)


def scan(
    paths: Sequence[Path],
    exclude: Sequence[str] = (),
    ignore: Sequence[Path] = (),
    changed: Collection[Path] | None = None,
) -> Iterator[Found | Skipped]:
    """Each photo once, in a fixed order. Paths are absolute, with links to folders resolved.

    `exclude` holds the user's globs, and `ignore` folders of petrilens's own. Given the paths
    that `changed`, it looks only below them and beside them.
    """
    return _Walk(Exclusions(exclude), ignore, changed).over([_root(path) for path in paths])


def _root(path: Path) -> Path:
    try:
        expand_home(path).stat()
    except FileNotFoundError:
        raise PetrilensError(
            f"{path_to_text(path)} does not exist: check the path, and that its drive is connected"
        ) from None
    except OSError as error:
        raise PetrilensError(f"{path_to_text(path)} {_reason(error)}") from None
    return real_path(path)


def _reason(error: OSError) -> str:
    return f"cannot be read: {(error.strerror or str(error)).lower()}"


class _Walk:
    def __init__(
        self, exclusions: Exclusions, ignore: Sequence[Path], changed: Collection[Path] | None
    ) -> None:
        self._changed = None if changed is None else set(changed)
        self._beside = {path.parent for path in changed or ()}
        self._above = {folder for path in self._beside for folder in path.parents}
        self._exclusions = exclusions
        self._ignored = set(map(real_path, ignore))
        self._visited: set[Path] = set()
        self._named: set[Path] = set()
        self._linked: deque[Path] = deque()

    def over(self, roots: list[Path]) -> Iterator[Found | Skipped]:
        """The photos and skipped files under the roots.

        Named files come first, so that the folders they lie in can leave them out.
        """
        sidecars_in = cache(Sidecars.of)
        for root in sorted(dict.fromkeys(roots), key=Path.is_dir):
            if pattern := self._exclusions.covering(root):
                yield Skipped(root, f"excluded by {pattern}")
            elif root.is_dir():
                yield from self._tree(root)
            else:
                self._named.add(root)
                if found := _examine(root, sidecars_in(root.parent)):
                    yield found
                elif len(roots) == 1:  # Among many, it is what a shell made of a `*`.
                    is_clip = root.suffix.lower() in _LIVE_SUFFIXES and not is_junk_file(root.name)
                    yield Skipped(root, "part of a Live Photo" if is_clip else "not a photo")
        while self._linked:
            target = self._linked.popleft()
            if self._ignored.isdisjoint(target.parents) and not self._exclusions.covering(target):
                yield from self._tree(target)

    def _tree(self, root: Path) -> Iterator[Found | Skipped]:
        waiting = [root]
        while waiting:
            folder = waiting.pop()
            if folder in self._visited or folder in self._ignored:
                continue
            self._visited.add(folder)
            if not ((is_wanted := self._is_wanted(folder)) or folder in self._above):
                continue
            try:
                with os.scandir(folder) as listing:
                    entries = {entry.name: entry for entry in listing}
            except OSError as error:
                yield Skipped(folder, _reason(error))
                continue
            if CACHE_TAG not in entries or folder == root:
                files, folders = self._sort(folder, entries)
                sidecars = Sidecars(folder, entries)
                if is_wanted:
                    yield from filter(None, (_examine(file, sidecars) for file in files))
                waiting += reversed(folders)

    def _is_wanted(self, folder: Path) -> bool:
        if self._changed is None or folder in self._beside:
            return True
        return not self._changed.isdisjoint((folder, *folder.parents))

    def _sort(
        self, folder: Path, entries: dict[str, os.DirEntry[str]]
    ) -> tuple[list[Path], list[Path]]:
        """A folder's files and subfolders, less what is junk or excluded. Links wait their turn."""
        files, folders = [], []
        for name, entry in sorted(entries.items()):
            if self._exclusions and self._exclusions.matching(entry.path):
                continue
            path = folder / name
            if not _is_folder(entry):
                if not (self._named and path in self._named):
                    files.append(path)
            elif is_junk_folder(name, folder.name):
                continue
            elif not _is_link(entry):
                folders.append(path)
            elif (target := real_path(path)) not in folder.parents:  # Upward is a loop.
                self._linked.append(target)
        return files, folders


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False


def _is_link(entry: os.DirEntry[str]) -> bool:
    """Whether an entry is a link.

    Windows also links folders by junctions, which Python does not count as symbolic links.
    """
    if sys.platform == "win32":
        tag = entry.stat(follow_symlinks=False).st_reparse_tag
        if tag == stat.IO_REPARSE_TAG_MOUNT_POINT:
            return True
    return entry.is_symlink()


def _examine(path: Path, sidecars: Sidecars) -> Found | Skipped | None:
    """The file as a photo, or why it is skipped; None for what is no photo."""
    name = path.name
    suffix = split_name(name)[1].lower()
    if suffix in NOT_PHOTOS or is_junk_file(name):
        return None
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            return Skipped(path, "not a regular file") if suffix in MEDIA_SUFFIXES else None
        if suffix in _LIVE_SUFFIXES and is_live_clip(path, sidecars):
            return None
        if suffix in MEDIA_SUFFIXES or _starts_as_photo(path):
            inode = status.st_ino % 2**63  # Neo4j's integers have a sign.
            return Found(path, status.st_size, status.st_mtime_ns, sidecars.mtime_ns(name), inode)
    except OSError as error:
        dangling = isinstance(error, FileNotFoundError) and path.is_symlink()
        return Skipped(path, "the link's target is missing" if dangling else _reason(error))
    if suffix in UNSUPPORTED_SUFFIXES:
        return Skipped(path, f"{suffix} images are not supported: save it as JPEG, PNG or TIFF")
    return None


def _starts_as_photo(path: Path) -> bool:
    with path.open("rb", buffering=0) as file:
        return container_of(file.read(HEAD_BYTES)) is not None


def is_live_clip(path: Path, sidecars: Sidecars) -> bool:
    """Whether a video is the motion of a photo beside it. iCloud's downloads add `_HEVC`."""
    if not sidecars.has_photo_named(split_name(path.name)[0].removesuffix("_HEVC")):
        return False
    from petrilens.vision.io.containers import movie_seconds

    with path.open("rb") as file:
        return 0 < (movie_seconds(file) or 0) <= LIVE_PHOTO_SECONDS
