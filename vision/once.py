"""Loading a model once a process."""

import threading
from collections.abc import Callable

from petrilens.progress import Progress, silent


class Once[T]:
    """Returns what `load` gave at the first call. Other threads wait while it runs."""

    def __init__(self, load: Callable[[Progress], T]) -> None:
        self._load = load
        self._loading = threading.Lock()
        self._loaded: T | None = None

    def __call__(self, progress: Progress = silent) -> T:
        with self._loading:
            if self._loaded is None:
                self._loaded = self._load(progress)
            return self._loaded
