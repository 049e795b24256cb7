"""The background process that runs one library's Neo4j, and stops it when nobody uses it."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from petrilens.kb.server.class_archive import ClassArchive
from petrilens.kb.server.home import Home, Run
from petrilens.kb.server.launch import launch
from petrilens.kb.server.processes import detach, end

_GUARD = "petrilens.kb.server.guard"
_TICK_SECONDS = 1
_QUIET_SECONDS = 20


def keep(home: Home, jars: Path, idle_seconds: float) -> int:
    """Run Neo4j until it is idle or ends by itself. Returns its exit status in the second case."""
    end(home.java())  # Left over only if its keeper and its guard were both killed.
    home.log.write_bytes(b"")
    archive = ClassArchive(jars, home.folder)
    java, port = launch(home, jars, archive.flag())
    process = psutil.Process(java.pid)
    try:
        home.write_run(Run(os.getpid(), java.pid, port))
        for idle in _idle_times(home, java, port):
            if idle >= idle_seconds:
                break
            if idle >= _QUIET_SECONDS:
                archive.advance()
            else:
                archive.pause()
        return java.poll() or 0
    finally:
        archive.pause()
        end(process)
        java.wait()


def _idle_times(home: Home, java: subprocess.Popen[bytes], port: int) -> Iterator[float]:
    """How long the server has been unused, once a tick, for as long as it runs under a guard."""
    guard = None
    last_use, idle_since = None, time.monotonic()
    while True:
        if guard is None or guard.returncode is not None:
            guard = detach(_GUARD, str(java.pid), folder=home.folder)
        with suppress(subprocess.TimeoutExpired):
            java.wait(_TICK_SECONDS)
            return
        try:
            use = home.last_use.stat().st_mtime_ns
        except OSError:
            return  # The library was deleted or moved.
        if use != last_use or _has_clients(java.pid, port):
            last_use, idle_since = use, time.monotonic()
        yield time.monotonic() - idle_since


def _has_clients(pid: int, port: int) -> bool:
    """Any open connection counts, so Neo4j Browser and other drivers keep the server up too."""
    try:
        connections = psutil.Process(pid).net_connections("tcp")
    except psutil.Error:
        return False
    return any(c.status == psutil.CONN_ESTABLISHED and c.laddr[1] == port for c in connections)


def main(jars: str, idle_seconds: str) -> int:
    home = Home(Path.cwd())
    os.umask(0o077)
    try:
        with FileLock(home.lock, timeout=0.2):
            return keep(home, Path(jars), float(idle_seconds))
    except Timeout:
        return 0  # Another command's keeper came first.


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
