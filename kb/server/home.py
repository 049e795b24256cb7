"""The folder in which a library's Neo4j lives, and the record of what runs there."""

import json
import os
import socket
from dataclasses import asdict, dataclass, field
from pathlib import Path

import psutil

USER = "neo4j"
DATABASE = "neo4j"
HOST = "127.0.0.1"
SERVER_FLAG = "--console-mode"
"""An argument that the Java process has, whichever release of Neo4j it runs."""
KEEPER = "petrilens.kb.server.keeper"
STOP_SECONDS = 60


@dataclass(frozen=True)
class Login:
    """Where a Neo4j is, and how to get in. No database means the server's default one."""

    uri: str
    user: str
    password: str = field(repr=False)
    database: str | None = None


@dataclass(frozen=True)
class Run:
    """One start of the server: the ids of its two processes, and its port."""

    keeper: int
    java: int
    port: int

    @property
    def uri(self) -> str:
        return f"bolt://{HOST}:{self.port}"

    def is_listening(self) -> bool:
        """Whether Neo4j has opened its port, which it does after its databases."""
        try:
            socket.create_connection((HOST, self.port), timeout=1).close()
        except OSError:
            return False
        return True


class Home:
    """The files of one server. Only the holder of `lock` starts Neo4j and records a run."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.data = folder / "data"
        self.unfinished = folder / "data.unfinished"
        """It is there from before Neo4j begins a new store until it has made it."""
        self.lock = folder / "keeper.lock"
        self.password = folder / "password"
        self.last_use = folder / "last-use"
        self.log = folder / "console.log"
        self.debug_log = folder / "logs" / "debug.log"
        self.record = folder / "run.json"

    def read_password(self) -> str:
        return self.password.read_text(encoding="utf-8", errors="replace").strip()

    def read_log(self) -> str:
        return self.log.read_text(encoding="utf-8", errors="replace")

    def write_run(self, run: Run) -> None:
        write_private(self.record, json.dumps(asdict(run)))

    def read_run(self) -> Run | None:
        """The last recorded run, whose processes may be long gone."""
        try:
            return Run(**json.loads(self.record.read_bytes()))
        except OSError, ValueError, TypeError:
            return None

    def java(self) -> psutil.Process | None:
        """The process of Neo4j, if it runs."""
        run = self.read_run()
        return self.process(run.java, SERVER_FLAG) if run else None

    def live_run(self) -> Run | None:
        """The recorded run, if both its processes are there."""
        run = self.read_run()
        if run and self.process(run.java, SERVER_FLAG) and self.process(run.keeper, KEEPER):
            return run
        return None

    def process(self, pid: int, argument: str) -> psutil.Process | None:
        """The process, if it is ours: ids are reused, and a copied library has a copied record."""
        try:
            process = psutil.Process(pid)
            ours = argument in process.cmdline() and self.folder.samefile(process.cwd())
        except psutil.Error, OSError:
            return None
        return process if ours else None


def write_private(path: Path, text: str) -> None:
    """Replace a file at one stroke with one that only the user can read."""
    draft = path.with_name(f"{path.name}.new")
    draft.touch(mode=0o600)
    with draft.open("wb") as file:
        file.write(text.encode())
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
