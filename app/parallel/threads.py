"""Running one function over many items on this machine's cores, a few items ahead."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from petrilens.errors import UnreadablePhotoError

IN_FLIGHT_PER_THREAD = 8
"""Enough that one slow photo does not leave the other threads idle, as results keep their order."""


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
    """Each item with its result, in order, from one thread a core."""
    threads = cores()
    pool = ThreadPoolExecutor(threads, thread_name_prefix="petrilens")

    def start(item: T) -> Future[R | UnreadablePhotoError]:
        return pool.submit(attempt, work, item)

    try:
        for item, future in ahead(start, items, lambda: threads * IN_FLIGHT_PER_THREAD):
            yield item, future.result()
    finally:
        pool.shutdown(cancel_futures=True)
