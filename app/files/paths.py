"""The one spelling of a path that the library knows it by, however it was typed."""

import os
import unicodedata
from functools import lru_cache
from pathlib import Path

from petrilens.folders import expand_home


def real_path(path: Path) -> Path:
    """The path under which a scan reports a file or folder.

    A link to a file keeps its own name, since its sidecar lies beside the link and its target may
    be a nameless object in a store.
    """
    path = expand_home(path)
    path = path.resolve() if os.path.isdir(path) else path.parent.resolve() / path.name  # noqa: PTH112
    spelt = Path(path.anchor)
    for name in path.parts[1:]:
        spelt /= _as_listed(spelt, name)
    return spelt


def _as_listed(folder: Path, name: str) -> str:
    """A name as its folder lists it.

    On macOS and on memory cards, `pictures` opens `Pictures`.
    """
    if not all(os.path.lexists(folder / case) for case in (name, name.swapcase())):
        return name
    try:
        names, by_key = _listing(folder, folder.stat().st_mtime_ns)
    except OSError:
        return name
    return name if name in names else by_key.get(_key(name), name)


@lru_cache(maxsize=64)
def _listing(folder: Path, _mtime_ns: int) -> tuple[set[str], dict[str, str]]:
    """A folder's names, and each of them by its form without case.

    Kept until the folder changes, as a shell's `*` names each of its files.
    """
    names = {entry.name for entry in folder.iterdir()}
    return names, {_key(name): name for name in names}


def _key(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()
