"""The time and the memory of one command, its Neo4j included."""

import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import TimeoutExpired

import psutil
from commanding import Shell

SAMPLE_SECONDS = 0.25


@dataclass(frozen=True)
class Watched:
    """A command's time, and in `gigabytes` its resident memory at even steps of time."""

    seconds: float
    gigabytes: list[float]


def watch(shell: Shell, *arguments: str | Path) -> Watched:
    """Run a command, and return its time and memory.

    The server is started first, as it is for every command but the first.
    """
    shell.run("status")
    server, samples = shell.processes(), []
    start = time.perf_counter()
    command = shell.start(*arguments)
    processes = [*server, psutil.Process(command.pid)]
    while True:
        with suppress(psutil.NoSuchProcess):
            samples.append(sum(process.memory_info().rss for process in processes) / 1e9)
        with suppress(TimeoutExpired):
            _, errors = command.communicate(timeout=SAMPLE_SECONDS)
            break
    if command.returncode:
        raise RuntimeError(errors)
    return Watched(time.perf_counter() - start, samples)
