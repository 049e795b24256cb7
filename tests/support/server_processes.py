"""Starting a managed server from another process, and waiting for its processes."""

import subprocess
import sys
import time

import psutil
import pytest

START = (
    "import sys, pathlib; from petrilens.kb.server.managed import ManagedServer;"
    "print(ManagedServer(pathlib.Path(sys.argv[1])).start().uri)"
)


def start_elsewhere(library):
    return subprocess.Popen([sys.executable, "-c", START, library], stdout=subprocess.PIPE)


def eventually(condition):
    for _ in range(2400):
        if value := condition():
            return value
        time.sleep(0.05)
    pytest.fail("it never happened")


def pieces(home):
    """The keeper, Java and the guard, once all three run."""
    keeper = psutil.Process(eventually(home.read_run).keeper)
    eventually(lambda: len(keeper.children()) >= 2)
    return [keeper, *keeper.children()]


def are_gone(processes):
    try:
        return all(not p.is_running() or p.status() == psutil.STATUS_ZOMBIE for p in processes)
    except psutil.NoSuchProcess:
        return False
