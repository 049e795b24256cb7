"""`backup` and `restore`."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

from petrilens.errors import PetrilensError
from petrilens.files.atomic import write_atomically
from petrilens.kb.store import photos
from petrilens.kb.store.backup import check_backup, dump, load
from petrilens.kb.store.transactions import Transaction
from petrilens.workspace import Workspace


def backup(workspace: Workspace, path: Path) -> int:
    """Returns the number of photos."""
    count = photos.count_photos(workspace.graph)
    if not count and path.is_file() and path.stat().st_size:
        raise PetrilensError(
            f"{path} exists, and this library has no photos to put in its place. "
            "Name a new file, or run `petrilens restore` if you meant that."
        )

    def write(tx: Transaction) -> None:
        with write_atomically(path) as file:
            if sys.platform != "win32" and stat.S_ISREG(os.fstat(file.fileno()).st_mode):
                with suppress(PermissionError):  # A memory card has no modes.
                    os.fchmod(file.fileno(), 0o600)
            dump(tx, file, workspace.progress)

    workspace.graph.transact(write)
    return count


def restore(workspace: Workspace, path: Path) -> int:
    """Returns the number of photos."""
    workspace.progress("Checking the backup", 0, None)
    check_backup(path)
    workspace.progress("Checking the backup", 1, 1)
    workspace.created()
    with workspace.lock("prepare"):
        load(workspace.graph, path, workspace.progress)
    return photos.count_photos(workspace.ready().graph)
