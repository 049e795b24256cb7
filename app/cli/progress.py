"""Progress on stderr: a bar on a terminal, and now and then a line in a log."""

import sys
import threading
import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_LOG_SECONDS = 5


class ProgressDisplay:
    """A `Progress` that shows one task at a time, and leaves nothing on the screen."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._task: str | None = None
        self._bar: Progress | None = None
        self._logged = time.monotonic()

    def __call__(self, task: str, done: int, total: int | None) -> None:
        with self._lock:
            if sys.stderr.isatty():
                self._draw(task, done, total)
            elif time.monotonic() - self._logged >= _LOG_SECONDS or self._starts_download(task):
                self._logged = time.monotonic()
                print(f"{task}... {_amount(task, done, total)}".rstrip(), file=sys.stderr)
            self._task = task

    def clear(self) -> None:
        if self._bar:
            with self._lock:
                self._stop()

    def _starts_download(self, task: str) -> bool:
        return task != self._task and _is_download(task)

    def _draw(self, task: str, done: int, total: int | None) -> None:
        if task != self._task or done == total:
            self._stop()
        if done != total:
            self._bar = bar = self._bar or _new_bar(task)
            bar.update(
                bar.task_ids[0], completed=done, total=total, amount=_amount(task, done, total)
            )

    def _stop(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar = None


def _new_bar(task: str) -> Progress:
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[amount]}", markup=False),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
    )
    bar.add_task(task, total=None, amount="")
    bar.start()
    return bar


def _is_download(task: str) -> bool:
    return task.startswith("Downloading")


def _amount(task: str, done: int, total: int | None) -> str:
    """How much is done, as text. A download counts bytes, and is shown in MB."""
    scale, unit = (1e6, " MB") if _is_download(task) else (1, "")
    if total is None:
        return f"{done / scale:,.0f}{unit}" if done else ""
    return f"{done / scale:,.0f} of {total / scale:,.0f}{unit}"
