"""Starting and ending background processes, in the same way on every system."""

import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO

import psutil

from petrilens.kb.server.home import STOP_SECONDS

if sys.platform == "win32":
    NO_CONSOLE = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
else:
    NO_CONSOLE = 0


def detach(
    module: str, *arguments: str, folder: Path, output: IO[bytes] | int = subprocess.DEVNULL
) -> subprocess.Popen[bytes]:
    """Run a module so that it outlives this process, and holds none of its terminal or pipes."""
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        cwd=folder,
        stdin=subprocess.PIPE,
        stdout=output,
        stderr=subprocess.STDOUT,
        start_new_session=True,
        creationflags=NO_CONSOLE,
    )
    threading.Thread(target=_reap, args=(process,), daemon=True).start()
    return process


def _reap(process: subprocess.Popen[bytes]) -> None:
    process.wait()
    if process.stdin:
        process.stdin.close()


def end(process: psutil.Process | None) -> None:
    """Ask a process to stop and wait for it; kill it if it hangs."""
    if process is None:
        return
    with suppress(psutil.NoSuchProcess):
        process.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        while _is_alive(process):
            if time.monotonic() > deadline:
                process.kill()
            time.sleep(0.05)


def _is_alive(process: psutil.Process) -> bool:
    """An orphan stays a zombie in a container with no init. Its files close with its threads."""
    return process.is_running() and (
        process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
    )
