"""`backup` and `restore`."""

import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from petrilens.errors import DamagedStoreError, PetrilensError
from petrilens.files.atomic import FileKind, write_atomically
from petrilens.kb.server.managed import LEAST_FREE_BYTES, ManagedServer
from petrilens.kb.store import photos
from petrilens.kb.store.archive import is_archive
from petrilens.kb.store.backup import NotEmptyError, check_backup, dump, load
from petrilens.kb.store.transactions import Transaction
from petrilens.progress import Progress
from petrilens.workspace import Workspace

_COPYING = "Copying the store to a disk with room"


def backup(workspace: Workspace, path: Path) -> int:
    """Write the library into a file. Returns the number of photos."""
    if (server := workspace.server) and server.is_store_stranded():
        with _working_copy(workspace, server, path.absolute().parent) as copy:
            return _write(copy.prepared(), path)
    return _write(workspace.prepared(), path)


@contextmanager
def _working_copy(workspace: Workspace, server: ManagedServer, beside: Path) -> Iterator[Workspace]:
    """The library in a temporary folder on another disk, since Neo4j must write in order to run."""
    needed = server.store_size() + 2 * LEAST_FREE_BYTES
    with tempfile.TemporaryDirectory(prefix="petrilens-", dir=_with_room(needed, beside)) as name:
        workspace.progress(_COPYING, 0, None)
        server.copy_store(Path(name))
        workspace.progress(_COPYING, 1, 1)
        copy = Workspace(
            Path(name), workspace.progress, workspace.warn, managed=True, refresh=lambda _: None
        )
        try:
            yield copy
        finally:
            copy.close()
            ManagedServer(copy.folder).stop()


def _with_room(needed: int, beside: Path) -> Path:
    """The system's temporary folder, or else the backup's, if it has so many bytes free."""
    folders = [next(folder for folder in (beside, *beside.parents) if folder.is_dir())]
    with suppress(OSError):  # It may be on the full disk.
        folders.insert(0, Path(tempfile.gettempdir()))
    for folder in folders:
        if os.access(folder, os.W_OK) and shutil.disk_usage(folder).free >= needed:
            return folder
    raise PetrilensError(
        f"The library's disk is full or read-only, and no other has the {needed / 1e6:,.0f} MB of "
        "space for a working copy of it. Name a file on a disk that has."
    )


def _write(workspace: Workspace, path: Path) -> int:
    count = photos.count_photos(workspace.graph)
    if not count and path.is_file() and path.stat().st_size:
        raise PetrilensError(
            f"{path} exists, and this library has no photos to put in its place. "
            "Name a new file, or run `petrilens restore` if you meant that."
        )

    def write(tx: Transaction) -> None:
        with write_atomically(path, kind=FileKind("backup", is_archive)) as file:
            if sys.platform != "win32" and stat.S_ISREG(os.fstat(file.fileno()).st_mode):
                with suppress(PermissionError):  # A memory card has no modes.
                    os.fchmod(file.fileno(), 0o600)
            dump(tx, file, workspace.progress)

    workspace.graph.transact(write)
    return count


def restore(workspace: Workspace, path: Path) -> int:
    """Fill an empty library, or a damaged one anew, from a file. Returns the number of photos."""
    workspace.progress("Checking the backup", 0, None)
    check_backup(path)
    workspace.progress("Checking the backup", 1, 1)
    try:
        _fill(workspace, path)
    except DamagedStoreError:
        if not (server := workspace.server):
            raise
        workspace.close()
        workspace.warn(f"The store was damaged. It is kept in {server.set_store_aside()}.")
        _fill(workspace, path)
    return photos.count_photos(workspace.ready().graph)


def _fill(workspace: Workspace, path: Path) -> None:
    workspace.created()
    with workspace.lock("prepare"):
        try:
            load(workspace.graph, path, workspace.progress)
        except NotEmptyError:
            if workspace.server:  # Damage may show only when every record is read.
                with Path(os.devnull).open("wb") as nowhere:
                    workspace.graph.transact(lambda tx: dump(tx, nowhere, _checking(workspace)))
            raise


def _checking(workspace: Workspace) -> Progress:
    return lambda _, done, total: workspace.progress("Checking the library", done, total)
