"""A library's own Neo4j, which starts on demand and is shared by every command."""

import os
import re
import shutil
import socket
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from petrilens.errors import DatabaseError, UsageError
from petrilens.kb.server.home import DATABASE, HOST, KEEPER, USER, Home, Login, Run
from petrilens.kb.server.processes import detach, end
from petrilens.progress import Progress, silent

IDLE = "PETRILENS_IDLE_SECONDS"
DEFAULT_IDLE_SECONDS = 900
START_SECONDS = 300
LEAST_FREE_BYTES = 16 * 2**20
"""On a full disk Neo4j hangs as it starts."""

_TASK = "Starting Neo4j"


@dataclass(frozen=True)
class ServerStatus:
    """Whether the server runs, and where. It names the password's file, never the password."""

    running: bool
    folder: Path
    password_file: Path
    user: str = USER
    uri: str | None = None
    pid: int | None = None


class ManagedServer:
    """The Neo4j in `library`. Making this object starts and writes nothing."""

    def __init__(self, library: Path) -> None:
        self._home = Home(library.expanduser().absolute() / "neo4j")

    def start(self, progress: Progress = silent) -> Login:
        """Return the way into the server, after downloading and starting it if need be."""
        home = self._home
        try:
            home.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            home.folder.mkdir(mode=0o700, exist_ok=True)
            home.last_use.touch()
            if not home.password.exists() and self._ready():
                self.stop()  # The next start makes a new password.
            run = self._ready() or self._boot(progress)
            return Login(run.uri, USER, home.password.read_text(encoding="utf-8").strip(), DATABASE)
        except OSError as error:
            raise DatabaseError(
                f"Cannot keep a library in {home.folder.parent}: {error.strerror}. "
                "Name a folder that you can write to with --library."
            ) from error

    def stop(self) -> bool:
        """Stop the server and wait until it has gone. Returns whether it was running."""
        run, java = self._home.read_run(), self._home.java()
        end(java)
        while run and self._home.process(run.keeper, KEEPER):
            time.sleep(0.05)
        return java is not None

    def discard(self, uri: str) -> None:
        """Kill the server at `uri`, which has failed and would hang if it were asked to stop."""
        if (run := self._home.read_run()) and run.uri == uri and (java := self._home.java()):
            with suppress(psutil.NoSuchProcess):
                java.kill()
            end(java)

    def check_room(self) -> None:
        library = self._home.folder.parent
        if library.is_dir() and shutil.disk_usage(library).free < LEAST_FREE_BYTES:
            raise DatabaseError(
                f"The disk that holds {library} is full. Free some space and run the command "
                "again: what was finished is kept."
            )

    def status(self) -> ServerStatus:
        home = self._home
        if (run := home.read_run()) and home.java():
            return ServerStatus(True, home.folder, home.password, uri=run.uri, pid=run.java)
        return ServerStatus(False, home.folder, home.password)

    def _ready(self) -> Run | None:
        """Neo4j opens its port after its databases."""
        run = self._home.live_run()
        return run if run and is_listening(run.port) else None

    def _boot(self, progress: Progress) -> Run:
        # Imported here to keep `requests` off the path of a command that finds the server up.
        from petrilens.kb.server import jars

        self.check_room()
        arguments = (str(jars.jar_folder()), str(idle_seconds()))
        jars.install(progress)
        keeper = None
        deadline = time.monotonic() + START_SECONDS
        while not (run := self._ready()):
            progress(_TASK, 0, None)
            if (keeper and keeper.returncode) or time.monotonic() > deadline:
                raise DatabaseError(
                    f"Neo4j did not start: {self._last_complaint()}. See {self._home.log}."
                )
            if (keeper is None or keeper.returncode == 0) and not self._is_kept():
                with self._home.log.open("ab") as log:
                    keeper = detach(KEEPER, *arguments, folder=self._home.folder, output=log)
            self._home.last_use.touch()
            time.sleep(0.1)
        progress(_TASK, 1, 1)
        return run

    def _is_kept(self) -> bool:
        """Whether a keeper holds this folder, be its server starting, running or stopping."""
        from filelock import FileLock, Timeout

        try:
            with FileLock(self._home.lock, timeout=0):
                return False
        except Timeout:
            return True

    def _last_complaint(self) -> str:
        """Java prints the root cause of a failure last."""
        log = self._home.log.read_text(encoding="utf-8", errors="replace")
        causes = re.findall(r"(?:Exception|Error): (.+)", log)
        return str(causes[-1]).strip(". ")[:300] if causes else "it gave no reason"


def is_listening(port: int) -> bool:
    try:
        socket.create_connection((HOST, port), timeout=1).close()
    except OSError:
        return False
    return True


def idle_seconds() -> int:
    text = os.environ.get(IDLE, "").strip() or str(DEFAULT_IDLE_SECONDS)
    if not re.fullmatch(r"0*[1-9][0-9]{0,8}", text):
        raise UsageError(f"{IDLE} is {text!r}. Set it to a whole number of seconds, 1 or more.")
    return int(text)
