"""The `annotate` that the page starts, in a thread that can be stopped."""

import logging
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from petrilens.errors import PetrilensError
from petrilens.files.identity import path_to_text, text_to_path
from petrilens.library import Library
from petrilens.results import Activity, Annotated

_MOST_SKIPPED = 100


@dataclass(frozen=True)
class Run:
    """Where a run over some `paths` stands. With none, it scans the folders given before.

    `skipped` has the path and the reason for the first of the `unread` files.
    """

    paths: tuple[str, ...]
    state: Literal["running", "stopping", "stopped", "done", "failed"] = "running"
    activity: Activity | None = None
    error: str = ""
    added: int = 0
    unchanged: int = 0
    unread: int = 0
    skipped: tuple[tuple[str, str], ...] = ()


class _StoppedError(Exception):
    """Raised from a run's progress, which ends it as Ctrl-C would."""


class Runs:
    """Runs one `annotate` at a time. `last` tells of the latest. It is thread-safe."""

    def __init__(self, library: Library) -> None:
        self.last: Run | None = None
        self._library = library
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None

    def start(self, paths: Sequence[str]) -> None:
        """Begin to annotate. What an earlier run finished is not done again."""
        with self._lock:
            if self._is_at_work():
                raise PetrilensError("Photos are being added already. Wait, or stop that first.")
            self.last = Run(tuple(paths))
            self._thread = threading.Thread(target=self._run, args=(self.last,), daemon=True)
            self._thread.start()

    def stop(self) -> None:
        """Ask a run to stop, which keeps the photos that it finished; or dismiss an ended one."""
        with self._lock:
            self.last = (
                replace(self.last, state="stopping") if self._is_at_work() and self.last else None
            )

    def close(self) -> None:
        """Stop, and wait until the run has ended."""
        self.stop()
        if self._thread:
            self._thread.join()

    def _is_at_work(self) -> bool:
        return self.last is not None and self.last.state in ("running", "stopping")

    def _report(self, task: str, done: int, total: int | None) -> None:
        with self._lock:
            assert self.last
            if self.last.state == "stopping":
                raise _StoppedError
            self.last = replace(self.last, activity=Activity(task, done, total))

    def _run(self, run: Run) -> None:
        paths = list(map(text_to_path, run.paths)) or None
        try:
            ended = _done(run, self._library.with_progress(self._report).annotate(paths))
        except _StoppedError:
            ended = replace(self.last or run, state="stopped")
        except Exception as error:  # The page must hear of any end.
            if not isinstance(error, PetrilensError):
                logging.getLogger("petrilens").exception("annotate failed")
            ended = replace(run, state="failed", error=str(error))
        with self._lock:
            self.last = ended


def _done(run: Run, result: Annotated) -> Run:
    skipped = result.skipped[:_MOST_SKIPPED]
    return replace(
        run,
        state="done",
        added=result.added,
        unchanged=result.unchanged,
        unread=len(result.skipped),
        skipped=tuple((path_to_text(one.path), one.reason) for one in skipped),
    )
