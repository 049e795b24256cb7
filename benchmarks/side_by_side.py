"""Whole commands of today's petrilens and of the first release, taking turns on the same photos.

Usage: python benchmarks/side_by_side.py
"""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import first_release
from commanding import Shell
from figures import Figure, main
from scale_searches import seconds

ROUNDS, PHOTOS = 3, 50
SEARCHES = ("person", "table and chair", "street without car", "person on horse", "sky above sea")
ARCHIVE_SECONDS = 120
"""An idle server builds its class archive, which every start but the first has."""


def run(data: Path) -> Iterator[Figure]:
    photos = sorted((data / "everyday/images").iterdir())
    with TemporaryDirectory(prefix="petrilens-") as scratch:
        old = first_release.install(Path(scratch))
        releases = {"then": (old, ()), "now": (Shell(Path(scratch) / "today"), ("--quick",))}
        times: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        try:
            for shell, options in releases.values():
                shell.run("annotate", *options, *photos[-10:])
                _wait_for_archive(shell)
                shell.run("db", "stop")
            for number in range(ROUNDS):
                batch = photos[2 * number * PHOTOS :][: 2 * PHOTOS]
                for name, (shell, options) in releases.items():
                    for job, took in _round(shell, options, batch):
                        times[job][name].append(took)
        finally:
            for shell, _ in releases.values():
                shell.kill_everything()
    for job, both in times.items():
        then, now = median(both["then"]), median(both["now"])
        yield Figure(f"{job}: {now:.2f} s over {then:.2f} s", now / then, most=1)


def _round(
    shell: Shell, options: Sequence[str], photos: Sequence[Path]
) -> Iterator[tuple[str, float]]:
    annotate = partial(shell.run, "annotate", *options)
    yield "`search`, server stopped", seconds(partial(shell.run, "search", "dog"))
    shell.run("db", "stop")
    yield "`annotate`, server stopped", seconds(partial(annotate, *photos[:PHOTOS]))
    yield "`annotate`, server running", seconds(partial(annotate, *photos[PHOTOS:]))
    for query in SEARCHES:
        yield "`search`, server running", seconds(partial(shell.run, "search", query))
    shell.run("db", "stop")


def _wait_for_archive(shell: Shell) -> None:
    shell.run("search", SEARCHES[1])
    [java] = (process for process in shell.processes() if process.name() == "java")
    arguments = java.cmdline()
    jars = Path(arguments[arguments.index("-cp") + 1]).parent
    deadline = time.monotonic() + ARCHIVE_SECONDS
    while not any(jars.glob("*.jsa")) and time.monotonic() < deadline:
        time.sleep(1)


if __name__ == "__main__":
    main(run, __doc__)
