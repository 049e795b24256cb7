"""A library's own Neo4j, which starts on demand and is shared by every command."""

import os
import re
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from petrilens.errors import DamagedStoreError, DatabaseError, UsageError
from petrilens.kb.server import jars, store, transaction_logs
from petrilens.kb.server.home import DATABASE, KEEPER, USER, Home, Login, Run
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
            return Login(run.uri, USER, home.read_password(), DATABASE)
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
        if (run := self._home.read_run()) and run.uri == uri:
            self._kill()

    def check_room(self) -> None:
        """Raise an error if the library's disk is full."""
        library = self._home.folder.parent
        if not self._has_room():
            raise DatabaseError(
                f"The disk that holds {library} is full. Free some space and run the command "
                "again: what was finished is kept."
            )

    def damage(self, message: str) -> DamagedStoreError | None:
        """The error to raise if a statement failed with `message` because the store is damaged."""
        if cause := store.opening_failure(self._home):
            self.stop()  # It would not try again by itself.
        elif not (cause := store.reading_failure(self._home, message)):
            return None
        return DamagedStoreError(
            f"The library's store in {self._home.data} is damaged ({cause}). "
            "Run `petrilens restore FILE`, which sets it aside and fills a new one. "
            "With no backup, move that folder away and annotate again."
        )

    def set_store_aside(self) -> Path:
        """Stop the server, and move its store. Returns the new path. The next start makes one."""
        from filelock import FileLock, Timeout

        while True:  # Another command may start the server again in between.
            self._kill()
            with suppress(Timeout), FileLock(self._home.lock, timeout=1):
                return store.set_aside(self._home)

    def is_store_stranded(self) -> bool:
        """Whether there is a store, on a disk where Neo4j cannot run: full or read-only."""
        home = self._home
        return home.data.is_dir() and not (os.access(home.folder, os.W_OK) and self._has_room())

    def store_size(self) -> int:
        """In bytes."""
        return store.size(self._home)

    def copy_store(self, library: Path) -> None:
        """Give a new library a copy of the store, writing nothing here."""
        self._kill()
        store.copy(self._home, ManagedServer(library)._home)

    def status(self) -> ServerStatus:
        home = self._home
        if (run := home.read_run()) and home.java():
            return ServerStatus(True, home.folder, home.password, uri=run.uri, pid=run.java)
        return ServerStatus(False, home.folder, home.password)

    def _kill(self) -> None:
        """End the server with no last write. What was committed is in its log."""
        if java := self._home.java():
            with suppress(psutil.NoSuchProcess):
                java.kill()
            end(java)

    def _has_room(self) -> bool:
        library = self._home.folder.parent
        return not library.is_dir() or shutil.disk_usage(library).free >= LEAST_FREE_BYTES

    def _ready(self) -> Run | None:
        """The run of this release's server, if it takes connections."""
        run, java = self._home.live_run(), self._home.java()
        if not (run and java) or _runs_another_release(java) or self._home.unfinished.exists():
            return None
        return run if run.is_listening() else None

    def _boot(self, progress: Progress) -> Run:
        self.check_room()
        arguments = (str(jars.jar_folder().resolve()), str(idle_seconds()))
        jars.install(progress)
        keeper = None
        deadline = time.monotonic() + START_SECONDS
        while not (run := self._ready()):
            progress(_TASK, 0, None)
            if (java := self._home.java()) and _runs_another_release(java):
                end(java)
            if (keeper and keeper.returncode) or time.monotonic() > deadline:
                cause = store.root_cause(self._home.read_log())
                raise DatabaseError(f"Neo4j did not start: {cause}. See {self._home.log}.")
            if (keeper is None or keeper.returncode == 0) and not self._is_kept():
                self._check_logs()
                with self._home.log.open("ab") as log:
                    keeper = detach(KEEPER, *arguments, folder=self._home.folder, output=log)
            self._home.last_use.touch()
            time.sleep(0.05)
        progress(_TASK, 1, 1)
        jars.remove_other_releases()
        return run

    def _check_logs(self) -> None:
        if transaction_logs.are_mixed(self._home):
            raise DamagedStoreError(
                f"The library's store in {self._home.data} is damaged: it mixes the files of two "
                "moments, as when a saved library is copied over a newer one. Move the folder "
                f"{self._home.folder} away and copy again, or run `petrilens restore FILE`."
            )

    def _is_kept(self) -> bool:
        """Whether a keeper holds this folder, be its server starting, running or stopping."""
        from filelock import FileLock, Timeout

        try:
            with FileLock(self._home.lock, timeout=0):
                return False
        except Timeout:
            return True


def _runs_another_release(java: psutil.Process) -> bool:
    """Whether its jars are those of another petrilens, as just after an upgrade."""
    with suppress(psutil.Error):
        ours = jars.jar_folder().resolve().name
        return not any(ours in argument for argument in java.cmdline())
    return False


def idle_seconds() -> int:
    """How long an unused server stays up."""
    text = os.environ.get(IDLE, "").strip() or str(DEFAULT_IDLE_SECONDS)
    if not re.fullmatch(r"0*[1-9][0-9]{0,8}", text):
        raise UsageError(f"{IDLE} is {text!r}. Set it to a whole number of seconds, 1 or more.")
    return int(text)
