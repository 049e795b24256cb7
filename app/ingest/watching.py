"""`annotate --watch`: annotating again whenever files change, once they have stopped changing."""

import os
import threading
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

import watchfiles

from petrilens.errors import PetrilensError
from petrilens.files.annotated import annotated_folders
from petrilens.files.junk import is_junk_file
from petrilens.files.paths import real_path
from petrilens.files.scanner import Found
from petrilens.folders import cache_folder
from petrilens.kb.store import meta
from petrilens.results import Annotated
from petrilens.workspace import Workspace

QUIET_SECONDS = 2.0
"""A file is still being copied until its size and time have stayed the same for this long."""

RESCAN_SECONDS = 900.0
"""How often all is scanned anyway. Network drives, and folders behind links, send no events."""

_OLD_SECONDS = 120.0
_TICK_MS = 250
_SECONDS_BETWEEN_LOOKS = 5.0


class Copying:
    """The files that may still be growing, with how and since when each was seen."""

    def __init__(self) -> None:
        self._waiting: dict[Path, tuple[tuple[int, int], float]] = {}
        self._waited: dict[Path, tuple[int, int]] = {}

    def is_done(self, found: Found) -> bool:
        """Whether a new or changed file can be read. If not, it will be `due` again."""
        path, state = found.path, (found.size, found.mtime_ns)
        if self._waited.get(path) == state or _is_old(path):
            return True
        if path not in self._waiting or self._waiting[path][0] != state:
            self._waiting[path] = (state, time.monotonic())
        return False

    def due(self) -> set[Path]:
        """The files that have waited long enough to be looked at again, each once."""
        latest = time.monotonic() - QUIET_SECONDS
        paths = {path for path, (_, since) in self._waiting.items() if since <= latest}
        self._waited = {path: self._waiting.pop(path)[0] for path in paths}
        return paths


def follow(
    workspace: Workspace,
    paths: Sequence[Path],
    annotate: Callable[..., Annotated],
    stop: threading.Event,
) -> Iterator[Annotated]:
    """Yield the result of a first scan, and of each later one that did something, until `stop`."""
    copying, is_first = Copying(), True

    def scan(changed: set[Path] | None) -> Annotated:
        globs = workspace.graph.transact(meta.peek).exclude
        return annotate(
            paths, exclude=globs, changed=changed, is_ready=copying.is_done, first=is_first
        )

    while not stop.is_set():
        folders, scanned, looked = _present(workspace, paths), None, time.monotonic()
        for changed in _events(workspace, folders, stop):
            # The first scan comes once the watch has begun, so that no change falls between them.
            if scanned is None or time.monotonic() - scanned >= RESCAN_SECONDS:
                done, scanned = scan(None), time.monotonic()
            elif changed := changed | copying.due():
                done = scan(changed)
            else:
                if time.monotonic() - looked >= _SECONDS_BETWEEN_LOOKS:
                    looked = time.monotonic()
                    if _present(workspace, paths) != folders:
                        break
                continue
            if is_first or done.added or done.moved or done.missing or _is_news(done, changed):
                yield done
            is_first = False


def _is_news(done: Annotated, changed: set[Path]) -> bool:
    """Whether a file that just changed was skipped."""
    return any(skipped.path in changed for skipped in done.skipped)


def _present(workspace: Workspace, paths: Sequence[Path]) -> dict[Path, tuple[int, int]]:
    """The folders to watch that are there, each with its device and inode."""
    named = [path if path.is_dir() else path.parent for path in map(real_path, paths)]
    folders = named or annotated_folders(workspace.graph)
    return {one: (one.stat().st_dev, one.stat().st_ino) for one in folders if one.is_dir()}


def _events(
    workspace: Workspace, folders: Collection[Path], stop: threading.Event
) -> Iterator[set[Path]]:
    """Yield the paths that changed, and an empty set every moment in which none did."""
    if not folders:
        yield set()
        while not stop.wait(_TICK_MS / 1000):
            yield set()
        return
    own = tuple(f"{real_path(folder)}{os.sep}" for folder in (workspace.folder, cache_folder()))
    try:
        for changes in watchfiles.watch(
            *folders,
            watch_filter=None,
            stop_event=stop,
            rust_timeout=_TICK_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        ):
            paths = (Path(path) for _, path in changes if not path.startswith(own))
            yield {path for path in paths if not is_junk_file(path.name)}
    except FileNotFoundError:
        return  # A folder went just now.
    except OSError as error:
        raise PetrilensError(
            f"The folders cannot be watched: {error}. On Linux, raise fs.inotify.max_user_watches, "
            "or set WATCHFILES_FORCE_POLLING=1."
        ) from None


def _is_old(path: Path) -> bool:
    """Whether nothing has written or moved the file for long. A copy keeps only its other time."""
    try:
        return time.time() - path.stat().st_ctime > _OLD_SECONDS
    except OSError:
        return True
