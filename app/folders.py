"""Where libraries and downloads are kept."""

import os
from pathlib import Path

import platformdirs


def default_library() -> Path:
    """The library that a command uses when none is named."""
    named = os.environ.get("PETRILENS_LIBRARY")
    return Path(named) if named else platformdirs.user_data_path("petrilens", False) / "library"


def cache_folder() -> Path:
    """The one folder of downloads that all libraries share."""
    named = os.environ.get("PETRILENS_CACHE")
    folder = Path(named).expanduser() if named else platformdirs.user_cache_path("petrilens", False)
    return folder.absolute()
