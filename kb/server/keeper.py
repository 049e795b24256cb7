"""The background process that runs one library's Neo4j, and stops it when nobody uses it."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from petrilens.kb.server import store
from petrilens.kb.server.class_archive import ClassArchive
from petrilens.kb.server.home import Home, Run
from petrilens.kb.server.launch import launch
from petrilens.kb.server.processes import detach, end
from petrilens.kb.server.transaction_logs import LogNotes

_GUARD = "petrilens.kb.server.guard"
_TICKS_A_SECOND = 20
_QUIET_SECONDS = 20


def keep(home: Home, jars: Path, idle_seconds: float) -> int:
    """Run Neo4j until it is idle or ends by itself. Returns its exit status in the second case."""
    end(home.java())  # Left over only if its keeper and its guard were both killed.
    home.log.write_bytes(b"")
    with suppress(OSError):
        home.debug_log.replace(home.debug_log.with_name("debug.previous.log"))
    store.prepare(home)
    archive, notes = ClassArchive(jars, home.folder), LogNotes(home)
    java, port = launch(home, jars, *archive.flags())
    process, watch = psutil.Process(java.pid), None
    try:
        run = Run(os.getpid(), java.pid, port)
        home.write_run(run)
        watch = store.StoreWatch(home)
        ticks = _ticks(home, java, watch)
        if _await_start(home, java, run, ticks):
            watch.include_store()
            store.mark_finished(home)
            for idle in _idle_times(home, run, watch, ticks):
                if not watch.is_replaced():
                    notes.update()
                if idle >= idle_seconds:
                    break
                if idle >= _QUIET_SECONDS:
                    archive.advance()
                else:
                    archive.pause()
        return java.poll() or 0
    finally:
        if watch and watch.is_replaced():
            java.kill()  # A shutdown would write the old store's pages into the new one.
            watch.wait_for_copy()
        archive.pause()
        end(process)
        java.wait()
        if watch and not watch.is_replaced():
            notes.update()


def _ticks(home: Home, java: subprocess.Popen[bytes], watch: store.StoreWatch) -> Iterator[None]:
    """Goes on for as long as Neo4j runs on its own store, and keeps it under a guard."""
    guard = None
    while java.poll() is None and not watch.is_replaced():
        if guard is None or guard.returncode is not None:
            guard = detach(_GUARD, str(java.pid), folder=home.folder)
        yield
        time.sleep(1 / _TICKS_A_SECOND)


def _await_start(
    home: Home, java: subprocess.Popen[bytes], run: Run, ticks: Iterator[None]
) -> bool:
    """Whether Neo4j came to take connections."""
    for tick, _ in enumerate(ticks, 1):
        if run.is_listening():
            return True
        if tick % _TICKS_A_SECOND == 0 and (cause := store.opening_failure(home, store.SYSTEM)):
            java.kill()  # It would wait for that database for two minutes.
            java.wait()
            print(f"Error: {cause}", flush=True)
    return False


def _idle_times(
    home: Home, run: Run, watch: store.StoreWatch, ticks: Iterator[None]
) -> Iterator[float]:
    """How long the server has been unused, about once a second."""
    last_use = use = None
    idle_since = time.monotonic()
    for _ in islice(ticks, 0, None, _TICKS_A_SECOND):
        with suppress(OSError):
            use = home.last_use.stat().st_mtime_ns
        if (use != last_use or _has_clients(run)) and not watch.is_replaced():
            last_use, idle_since = use, time.monotonic()
            watch.note_use()
        yield time.monotonic() - idle_since


def _has_clients(run: Run) -> bool:
    """Any open connection counts, so Neo4j Browser and other drivers keep the server up too."""
    try:
        connections = psutil.Process(run.java).net_connections("tcp")
    except psutil.Error:
        return False
    return any(c.status == psutil.CONN_ESTABLISHED and c.laddr[1] == run.port for c in connections)


def main(jars: str, idle_seconds: str) -> int:
    home = Home(Path.cwd())
    os.umask(0o077)
    try:
        with FileLock(home.lock, timeout=0.2):
            status = keep(home, Path(jars), float(idle_seconds))
            if status and store.opening_failure(home, store.SYSTEM):
                store.reset_login(home)
                return keep(home, Path(jars), float(idle_seconds))
            return status
    except Timeout:
        return 0  # Another command's keeper came first.


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
