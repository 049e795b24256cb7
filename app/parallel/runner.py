"""Runs one function over many photos: on this machine's cores, or on a Dask cluster."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

from petrilens.errors import UnreadablePhotoError

IN_FLIGHT_PER_THREAD = 8
"""Enough that one slow photo does not leave the other threads idle, as results keep their order."""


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


def cores() -> int:
    """How many cores this process may use."""
    return os.process_cpu_count() or 1


def attempt[T, R](work: Callable[[T], R], item: T) -> R | UnreadablePhotoError:
    """The result, or the reason why the photo gave none."""
    try:
        return work(item)
    except UnreadablePhotoError as error:
        return UnreadablePhotoError(*error.args)  # A traceback would keep the pixels alive.


def ahead[T, F](
    start: Callable[[T], F], items: Iterable[T], window: Callable[[], int]
) -> Iterator[tuple[T, F]]:
    """Each item with its started work, never more than `window()` ahead of the consumer."""
    started: deque[tuple[T, F]] = deque()
    for item in items:
        started.append((item, start(item)))
        while len(started) >= window():
            yield started.popleft()
    while started:
        yield started.popleft()


def in_threads[T, R](
    work: Callable[[T], R], items: Iterable[T]
) -> Iterator[tuple[T, R | UnreadablePhotoError]]:
    """`Runner.map` with one thread a core, for work that needs no linear algebra."""
    threads = cores()
    pool = ThreadPoolExecutor(threads, thread_name_prefix="petrilens")

    def start(item: T) -> Future[R | UnreadablePhotoError]:
        return pool.submit(attempt, work, item)

    try:
        for item, future in ahead(start, items, lambda: threads * IN_FLIGHT_PER_THREAD):
            yield item, future.result()
    finally:
        pool.shutdown(cancel_futures=True)
