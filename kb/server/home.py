"""The folder in which a library's Neo4j lives, and the record of what runs there."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

import psutil

USER = "neo4j"
DATABASE = "neo4j"
HOST = "127.0.0.1"
MAIN_CLASS = "org.neo4j.server.CommunityEntryPoint"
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


class Home:
    """The files of one server. Only the holder of `lock` starts Neo4j and records a run."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.lock = folder / "keeper.lock"
        self.password = folder / "password"
        self.last_use = folder / "last-use"
        self.log = folder / "console.log"
        self.record = folder / "run.json"

    def write_run(self, run: Run) -> None:
        write_private(self.record, json.dumps(asdict(run)))

    def read_run(self) -> Run | None:
        """The last recorded run, whose processes may be long gone."""
        try:
            return Run(**json.loads(self.record.read_bytes()))
        except OSError, ValueError, TypeError:
            return None

    def java(self) -> psutil.Process | None:
        run = self.read_run()
        return self.process(run.java, MAIN_CLASS) if run else None

    def live_run(self) -> Run | None:
        run = self.read_run()
        if run and self.process(run.java, MAIN_CLASS) and self.process(run.keeper, KEEPER):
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
    draft.write_bytes(text.encode())
    draft.replace(path)
