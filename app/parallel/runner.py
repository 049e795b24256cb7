"""Runs one function over many photos: on this machine's cores, or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from petrilens.errors import UnreadablePhotoError
from petrilens.parallel.threads import in_threads


@dataclass(frozen=True)
class Runner:
    """Where work runs: in local threads, or on the workers of the Dask `scheduler`."""

    scheduler: str | None = None

    def map[T, R](
        self, work: Callable[[T], R], items: Iterable[T]
    ) -> Iterator[tuple[T, R | UnreadablePhotoError]]:
        """Each item with its result, in order. An unreadable photo is a result, not a failure.

        For a cluster, `work` and the items must be picklable. An item that is a path, or has a
        `path`, is checked to be visible from the worker.
        """
        if self.scheduler is not None:
            from petrilens.parallel.cluster import on_cluster

            yield from on_cluster(self.scheduler, work, items)
            return

        from threadpoolctl import threadpool_limits

        with threadpool_limits(1):
            yield from in_threads(work, items)
