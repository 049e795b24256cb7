"""Where libraries and downloads are kept."""

import os
from pathlib import Path

import platformdirs


def expand_home(path: str | Path) -> Path:
    """The path with a leading `~` or `~user` expanded, unless that is a file's own name."""
    path = Path(path)
    if path.parts and path.parts[0] != "~" and os.path.lexists(path.parts[0]):
        return path
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path.expanduser raises for "~r.jpg"


def default_library() -> Path:
    """The library that a command uses when none is named."""
    named = os.environ.get("PETRILENS_LIBRARY")
    return Path(named) if named else platformdirs.user_data_path("petrilens", False) / "library"


def cache_folder() -> Path:
    """The one folder of downloads that all libraries share."""
    named = os.environ.get("PETRILENS_CACHE")
    folder = expand_home(named) if named else platformdirs.user_cache_path("petrilens", False)
    return folder.absolute()
