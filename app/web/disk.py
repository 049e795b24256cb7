"""The folders of this machine, for choosing one to annotate. No file is ever named."""

import os
from dataclasses import dataclass
from pathlib import Path

import psutil
from platformdirs import user_pictures_path

from petrilens.errors import PetrilensError
from petrilens.files.identity import path_to_text, text_to_path
from petrilens.files.junk import is_junk_folder
from petrilens.folders import expand_home

_MOST_FOLDERS = 5000
_MOUNTS = ("/media/", "/mnt/", "/run/media/", "/Volumes/")


@dataclass(frozen=True)
class Folder:
    """A folder, the first of those in it, and the usual `places` for photos: names and paths."""

    path: str
    parent: str | None
    folders: list[tuple[str, str]]
    more: int
    places: list[tuple[str, str]]


def browse(text: str) -> Folder:
    """The folder at a path; for a blank one the user's pictures, or else their home."""
    places = [path for path in (user_pictures_path(), Path.home(), *_drives()) if path.is_dir()]
    try:
        path = expand_home(text_to_path(text) if text else next(iter(places), Path("/"))).resolve()
        with os.scandir(path) as entries:
            found = [Path(one) for one in entries if _is_offered(one, path.name)]
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or "That is no path"
        raise PetrilensError(f"Cannot open the folder {text}: {reason.lower()}.") from error
    found.sort(key=lambda one: one.name.casefold())
    return Folder(
        path_to_text(path),
        None if path.parent == path else path_to_text(path.parent),
        list(map(_named, found[:_MOST_FOLDERS])),
        max(len(found) - _MOST_FOLDERS, 0),
        list(map(_named, dict.fromkeys(places))),
    )


def _is_offered(entry: os.DirEntry[str], parent: str) -> bool:
    hidden = entry.name.startswith(".") or is_junk_folder(entry.name, parent)
    return not hidden and Path(entry).is_dir()


def _drives() -> list[Path]:
    mounts = (one.mountpoint for one in psutil.disk_partitions(all=True))
    return [Path(one) for one in mounts if os.name == "nt" or one.startswith(_MOUNTS)]


def _named(path: Path) -> tuple[str, str]:
    return path_to_text(path.name or path), path_to_text(path)
