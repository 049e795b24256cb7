"""The files in which a managed Neo4j keeps a library: making, watching and setting them aside."""

import hashlib
import json
import os
import re
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from petrilens.kb.server.home import DATABASE, USER, Home, write_private

SYSTEM = "system"
"""The database in which Neo4j keeps the login, and nothing of the library."""

_HASH_ROUNDS = 1024
_QUIET_SECONDS = 1
_STORAGE_FRAME = re.compile(
    r"at org\.neo4j\.(kernel\.impl\.store|internal\.recordstorage|index\.internal\.gbptree|io)\."
)
_EMPTY_BYTES = 64 * 1024
"""Several times what a new store's log and properties take, and far below any library's."""


def prepare(home: Home) -> None:
    """Get the store ready for Neo4j to open. One that was never finished is begun again."""
    if home.unfinished.exists() and not _holds_a_library(home):
        shutil.rmtree(home.data, ignore_errors=True)
    if not home.data.exists():
        home.unfinished.touch()
    if not (home.password.exists() and (home.data / "databases" / SYSTEM).exists()):
        reset_login(home)


def _holds_a_library(home: Home) -> bool:
    """As when a saved library was copied over one whose first start was cut short."""
    logs = (home.data / "transactions" / DATABASE).glob("*")
    records = (home.data / "databases" / DATABASE).glob("neostore.propertystore.db")
    return sum(path.stat().st_size for path in (*logs, *records)) > _EMPTY_BYTES


def mark_finished(home: Home) -> None:
    """Note for good that Neo4j has made the store. Until then no command may connect."""
    with suppress(FileNotFoundError):
        home.unfinished.unlink()
        if sys.platform != "win32":
            folder = os.open(home.folder, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)


def reset_login(home: Home) -> None:
    """Drop the system database, and make a password if there is none.

    Neo4j makes it anew from `auth.ini`. That is written here as `neo4j-admin` would write it,
    which takes passwords on its command line.
    """
    for part in ("transactions", "databases"):
        shutil.rmtree(home.data / part / SYSTEM, ignore_errors=True)
    password = home.read_password() if home.password.exists() else secrets.token_hex(24)
    salt = secrets.token_bytes(32)
    digest = salt + password.encode()
    for _ in range(_HASH_ROUNDS):
        digest = hashlib.sha256(digest).digest()
    (home.data / "dbms").mkdir(parents=True, exist_ok=True)
    credential = f"SHA-256,{digest.hex().upper()},{salt.hex().upper()},{_HASH_ROUNDS}"
    write_private(home.data / "dbms" / "auth.ini", f"{USER}:{credential}:\n")
    write_private(home.password, password)


def opening_failure(home: Home, database: str = DATABASE) -> str | None:
    """The root cause, if the running server could not open this database."""
    failed = rf"Failed to start DatabaseId.\w+\[{database}]"
    causes = (root_cause(trace) for text, trace in _logged_errors(home) if re.match(failed, text))
    return next(causes, None)


def reading_failure(home: Home, message: str) -> str | None:
    """The root cause, if the error with this message arose in the code that reads the store.

    Such errors have no code of their own.
    """
    for text, trace in _logged_errors(home):
        if message[:60] in text and _STORAGE_FRAME.search(trace):
            return root_cause(trace)
    return None


def _logged_errors(home: Home) -> Iterator[tuple[str, str]]:
    """The message and the stack trace of each error in the running server's log."""
    with suppress(OSError), home.debug_log.open(encoding="utf-8", errors="replace") as log:
        for line in log:
            if '"level":"ERROR"' in line:
                with suppress(ValueError, KeyError):
                    entry = json.loads(line)
                    yield " ".join(entry["message"].split()), entry["stacktrace"]


def root_cause(trace: str) -> str:
    """The message of the exception that Java prints last."""
    causes = re.findall(r"^(?!\s).*(?:Exception|Error): (.+)", trace, re.MULTILINE)
    return str(causes[-1]).strip(". ")[:300] if causes else "it gave no reason"


def set_aside(home: Home) -> Path:
    """The new path of a stopped server's store. The next start makes an empty one."""
    return home.data.rename(home.folder / time.strftime("damaged-%Y-%m-%d-%H%M%S"))


def size(home: Home) -> int:
    """The store's bytes."""
    return sum(path.stat().st_size for path in home.data.rglob("*") if path.is_file())


def copy(source: Home, target: Home) -> None:
    """Give `target` a writable copy of a stopped server's store, and a login of its own."""
    for path in source.data.rglob("*"):
        if path.is_file():
            copied = target.data / path.relative_to(source.data)
            copied.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copied)


class StoreWatch:
    """Tells when another program has deleted, moved or overwritten a running server's store.

    It compares the identity of the store's files, and the change time of those that Neo4j never
    writes, which a copy over them still changes.
    """

    def __init__(self, home: Home) -> None:
        self._home = home
        self._unwritten = {home.record: _version(home.record)}
        self._inodes: dict[Path, int] = {}

    def include_store(self) -> None:
        """Watch the database's own files too. Neo4j must have opened it."""
        database = self._home.data / "databases" / DATABASE
        for path in (database / "database_lock", database.with_name("store_lock")):
            self._unwritten[path] = _version(path)
        self._inodes = {path: _version(path)[0] for path in database.glob("neostore*.db")}

    def note_use(self) -> None:
        """Make the record differ from any saved copy of it, so that rsync does not skip it."""
        with suppress(OSError):
            os.utime(self._home.record)
            self._unwritten[self._home.record] = _version(self._home.record)

    def is_replaced(self) -> bool:
        return any(_version(path) != known for path, known in self._unwritten.items()) or any(
            _version(path)[0] != known for path, known in self._inodes.items()
        )

    def wait_for_copy(self) -> None:
        """Return once the store's files have stopped changing."""
        before = None
        while before != (now := {path: _version(path) for path in self._home.data.rglob("*")}):
            before = now
            time.sleep(_QUIET_SECONDS)


def _version(path: Path) -> tuple[int, int, int]:
    """A file's inode and its two times of change, or zeros if it is gone."""
    try:
        status = path.stat()
    except OSError:
        return 0, 0, 0
    return status.st_ino, status.st_ctime_ns, status.st_mtime_ns
