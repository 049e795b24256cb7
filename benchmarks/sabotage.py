"""Killing a command, its Dask worker or its Neo4j at a random moment. No other process is hit."""

import random
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal

from commanding import Arguments, Shell
from distributed import LocalCluster

from petrilens.kb.server.home import HOST, Home

type Victim = Literal["petrilens", "a Dask worker", "Neo4j"]

_HANG_SECONDS = 600


class Cluster:
    """A scheduler with one worker, which is replaced when it is killed."""

    def __init__(self, local: LocalCluster) -> None:
        self._local = local
        self.address: str = local.scheduler_address
        self._worker = self._new_worker()

    @classmethod
    @contextmanager
    def started(cls) -> Iterator[Cluster]:
        with LocalCluster(n_workers=0, host=HOST, dashboard_address=f"{HOST}:0") as local:
            cluster = cls(local)
            try:
                yield cluster
            finally:
                cluster._end_worker(signal.SIGTERM)

    def is_busy(self) -> bool:
        return bool(self._local.scheduler.tasks)

    def replace_worker(self, how: signal.Signals) -> None:
        self._end_worker(how)
        self._worker = self._new_worker()

    def _end_worker(self, how: signal.Signals) -> None:
        self._worker.send_signal(how)
        self._worker.wait(_HANG_SECONDS)

    def _new_worker(self) -> subprocess.Popen[bytes]:
        options = ["--host", HOST, "--nthreads", "1", "--no-nanny", "--no-dashboard"]
        command = [sys.executable, "-m", "distributed.cli.dask_worker", self.address, *options]
        return subprocess.Popen(command, stderr=subprocess.DEVNULL)


class Saboteur:
    """Sends SIGINT and SIGKILL in turn, and keeps what the commands then printed on stderr."""

    def __init__(self, shell: Shell, cluster: Cluster, seed: int) -> None:
        self._shell, self._cluster = shell, cluster
        self._random = random.Random(seed)
        self.kills: Counter[Victim] = Counter()
        self.complaints: list[str] = []
        signal.signal(signal.SIGINT, signal.default_int_handler)  # Children inherit an ignored one.

    def strike(self, victim: Victim, arguments: Arguments, within: float) -> bool:
        """Run a command, and kill within so many seconds. False if the command ended before."""
        command = self._shell.start(*arguments)
        try:
            if victim == "a Dask worker":
                while command.poll() is None and not self._cluster.is_busy():
                    time.sleep(0.02)
            with suppress(subprocess.TimeoutExpired):
                command.communicate(timeout=self._random.uniform(0, within))
                return False
            self._kill(victim, command, (signal.SIGINT, signal.SIGKILL)[self.kills[victim] % 2])
            self.kills[victim] += 1
            self.complaints.append(command.communicate(timeout=_HANG_SECONDS)[1])
            return True
        finally:
            command.kill()

    def _kill(self, victim: Victim, command: subprocess.Popen[str], how: signal.Signals) -> None:
        if victim == "petrilens":
            command.send_signal(how)
        elif victim == "a Dask worker":
            self._cluster.replace_worker(how)
        elif java := Home(self._shell.folder / "neo4j").java():
            java.send_signal(how)
        else:
            raise RuntimeError("Neo4j is not running.")
