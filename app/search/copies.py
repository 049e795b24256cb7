"""`search --copy-to`: copies of photos in one folder, where nothing is ever overwritten."""

import filecmp
import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from petrilens.files.atomic import write_atomically
from petrilens.files.identity import path_to_text
from petrilens.progress import Progress


def copy_photos(
    paths: Sequence[Path], folder: Path, progress: Progress, warn: Callable[[str], None]
) -> list[Path]:
    """Copy the files into a folder, and return the copies. One that is there is not made again."""
    copies = []
    for done, path in enumerate(paths, 1):
        if path.is_file() and os.access(path, os.R_OK):
            copies.append(_copy(path, folder))
        else:
            warn(f"Not copied, as it is missing or unreadable: {path_to_text(path)}")
        progress("Copying", done, len(paths))
    return copies


def _copy(source: Path, folder: Path) -> Path:
    """Copy one file under a free name, unless an equal copy is there. Returns the copy."""
    target, numbers = folder / source.name, count(2)
    while os.path.lexists(target):
        if target.is_file() and filecmp.cmp(source, target, shallow=False):
            return target
        target = folder / f"{source.stem}-{next(numbers)}{source.suffix}"
    with source.open("rb") as original, write_atomically(target, overwrite=False) as copy:
        shutil.copyfileobj(original, copy)
    with suppress(OSError):
        shutil.copystat(source, target)
    return target
