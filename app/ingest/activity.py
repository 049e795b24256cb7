"""The progress of a running `annotate`, in a small file that other processes can read."""

import json
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from petrilens.progress import Progress
from petrilens.results import Activity

FOLDER = "activity"
_SECONDS_APART = 0.5


@contextmanager
def published(folder: Path, progress: Progress) -> Iterator[Progress]:
    """A `Progress` that also writes into `folder`. Its lock tells that the writer still lives."""
    file = folder / f"{uuid.uuid4().hex}.json"
    last = -_SECONDS_APART

    def report(task: str, done: int, total: int | None) -> None:
        nonlocal last
        progress(task, done, total)
        if time.monotonic() - last >= _SECONDS_APART:
            last = time.monotonic()
            with suppress(OSError):
                file.with_suffix(".tmp").write_text(json.dumps([task, done, total]), "utf-8")
                file.with_suffix(".tmp").replace(file)

    running(folder)
    try:
        with FileLock(file.with_suffix(".lock")):
            yield report
    finally:
        _remove(file)


def running(folder: Path) -> list[Activity]:
    """Each running command's last report. What a killed one left is cleared away."""
    activities = []
    for file in sorted(folder.glob("*.json")):
        try:
            with FileLock(file.with_suffix(".lock"), timeout=0):
                pass
            _remove(file)
        except Timeout:
            with suppress(OSError, ValueError):
                activities.append(Activity(*json.loads(file.read_text("utf-8"))))
    return activities


def _remove(file: Path) -> None:
    for suffix in (".json", ".tmp", ".lock"):
        with suppress(OSError):
            file.with_suffix(suffix).unlink()
