"""`Runner.map` on a Dask cluster."""

import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from petrilens.errors import PetrilensError, UnreadablePhotoError
from petrilens.parallel.threads import IN_FLIGHT_PER_THREAD, ahead, attempt

try:
    import distributed
except ImportError as error:
    raise PetrilensError("--scheduler needs Dask: install petrilens[dask].") from error


CONNECT_SECONDS = 10
WORKER_SECONDS = 60
"""How long a cluster may have no worker before the job gives up."""

_POLL_SECONDS = 5


class _WorkPlugin(distributed.WorkerPlugin):  # type: ignore[misc]
    """Carries the function to each worker once, also to one that joins or restarts later."""

    def __init__(self, work: Callable[[Any], Any]) -> None:
        self.work = work

    def setup(self, worker: object) -> None:
        from threadpoolctl import threadpool_limits

        self.limits = threadpool_limits(1)

    def teardown(self, worker: object) -> None:
        self.limits.restore_original_limits()


@dataclass(frozen=True)
class _MissingPath:
    """A worker's answer when it has no file at the item's path."""

    worker: str
    path: Path


def _run(plugin: str, item: object) -> object:
    worker = distributed.get_worker()
    path = getattr(item, "path", item)
    if isinstance(path, Path) and not path.exists():
        return _MissingPath(worker.address, path)
    return attempt(worker.plugins[plugin].work, item)


class _Cluster:
    """One job's view of the cluster."""

    def __init__(self, client: Any, address: str) -> None:
        self.client = client
        self.address = address
        self.plugin = f"petrilens-{uuid.uuid4().hex}"
        self._threads = 0
        self._counted = -float("inf")

    def threads(self) -> int:
        """How many threads the workers have, asked afresh now and then."""
        if time.monotonic() - self._counted > _POLL_SECONDS:
            self._threads = sum(self.client.nthreads().values())
            self._counted = time.monotonic()
        return self._threads

    def window(self) -> int:
        """How many photos may be in flight."""
        return max(self.threads(), 1) * IN_FLIGHT_PER_THREAD

    def wait_for_worker(self) -> None:
        try:
            self.client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError as error:
            raise PetrilensError(
                f"The Dask scheduler at {self.address} has no workers: start some, as "
                "docs/scale.md shows."
            ) from error

    def install(self, work: Callable[[Any], Any]) -> None:
        self.wait_for_worker()
        try:
            self.client.register_plugin(_WorkPlugin(work), name=self.plugin)
        except ImportError as error:
            raise PetrilensError(
                f"The Dask workers cannot run petrilens ({error}): install the same version there."
            ) from error

    def start(self, item: object) -> Any:
        # A closure, because Dask would look inside an argument for tasks and keys of its own.
        plugin = self.plugin
        return self.client.submit(lambda: _run(plugin, item), key=f"photo-{uuid.uuid4().hex}")

    def result(self, future: Any) -> Any:
        while not future.done():
            try:
                future.exception(timeout=_POLL_SECONDS)
            except TimeoutError:
                self.wait_for_worker()
        try:
            result = future.result()
        except distributed.KilledWorker:
            return UnreadablePhotoError("it crashed every worker that opened it")
        if not isinstance(result, _MissingPath):
            return result
        if not result.path.exists():
            return UnreadablePhotoError("the file is gone")
        raise PetrilensError(
            f"The Dask worker {result.worker} cannot see {result.path}: mount the photos at the "
            "same path on every worker."
        )


def on_cluster[T, R](
    address: str, work: Callable[[T], R], items: Iterable[T]
) -> Iterator[tuple[T, R | UnreadablePhotoError]]:
    """Each item with its result, in order. Dask runs again what a lost worker had in hand."""
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:  # The last two are about TLS.
        raise PetrilensError(
            f"No Dask scheduler answers at {address}: start one and name its key as "
            "docs/scale.md shows, or leave out --scheduler."
        ) from error
    cluster = _Cluster(client, address)
    try:
        cluster.install(work)
        for item, future in ahead(cluster.start, items, cluster.window):
            yield item, cluster.result(future)
    except (distributed.CancelledError, distributed.comm.CommClosedError) as error:
        raise PetrilensError(
            f"The Dask scheduler at {address} went away: start it and run the command again."
        ) from error
    finally:
        with suppress(OSError, ValueError, KeyError):
            if client.status == "running":
                client.unregister_worker_plugin(cluster.plugin)
        client.close()
