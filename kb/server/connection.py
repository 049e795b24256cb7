"""The way to a library's graph: the user's own Neo4j if the environment names one, else ours."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import Lock
from time import sleep
from typing import Any, Self

from neo4j import READ_ACCESS, Driver, GraphDatabase, ManagedTransaction, Record, Result, Session
from neo4j import exceptions as failures

from petrilens.errors import DatabaseError
from petrilens.kb.server.home import USER, Login
from petrilens.kb.server.managed import ManagedServer
from petrilens.progress import Progress, silent

type Row = dict[str, Any]

_PAUSES = (0.0, 0.1, 0.3, 1.0, 2.0)
"""Seconds to wait before each new attempt at work that failed for a passing reason."""
_LOST = (failures.ServiceUnavailable, failures.SessionExpired)
_FAILURES = (failures.Neo4jError, failures.DriverError)


def own_login() -> Login | None:
    """The server of the user's own, if the environment names one."""
    uri = os.environ.get("PETRILENS_NEO4J_URI", "").strip()
    if not uri:
        return None
    if "@" in uri:
        raise DatabaseError(
            "PETRILENS_NEO4J_URI holds a login. "
            "Move it to PETRILENS_NEO4J_USER and PETRILENS_NEO4J_PASSWORD."
        )
    return Login(
        uri if "://" in uri else f"bolt://{uri}",
        os.environ.get("PETRILENS_NEO4J_USER") or USER,
        os.environ.get("PETRILENS_NEO4J_PASSWORD", ""),
        os.environ.get("PETRILENS_NEO4J_DATABASE") or None,
    )


def connect(library: Path, progress: Progress = silent) -> Graph:
    """Open the library's graph. A wrong login shows at the first statement."""
    if login := own_login():
        return Graph(login)
    server = ManagedServer(library)
    return Graph(server.start(progress), server)


class Graph:
    """One Neo4j database. It is thread-safe, and every failure is a one-line `DatabaseError`.

    A transaction is run again after a deadlock or a lost connection, for which a managed server
    is restarted. A commit whose outcome is unknown is never repeated.
    """

    def __init__(self, login: Login, server: ManagedServer | None = None) -> None:
        self.login = login
        self._server = server
        self._reviving = Lock()
        self._driver = _driver(login)

    def read(self, text: str, /, **parameters: Any) -> list[Row]:
        """Run one statement in a transaction that refuses to write."""
        return self._attempt(lambda session: session.execute_read(_rows, text, parameters))

    def write(self, text: str, /, **parameters: Any) -> list[Row]:
        return self.transact(lambda transaction: _rows(transaction, text, parameters))

    def transact[T](self, work: Callable[[ManagedTransaction], T]) -> T:
        """Commit all that `work` does, or none of it. It may be called more than once."""
        return self._attempt(lambda session: session.execute_write(work))

    def autocommit(self, text: str, /, **parameters: Any) -> list[Row]:
        """Run a statement that makes its own transactions: `CALL { } IN TRANSACTIONS`."""
        self.read("RETURN 1")  # Revives the server, since the statement itself cannot be repeated.
        with self._translated(), self._session() as session:
            return _as_rows(session.run(text, parameters))

    def stream(self, text: str, /, **parameters: Any) -> Iterator[Record]:
        """Read a result that is too large to hold, record by record."""

        def begin() -> tuple[ExitStack, Result]:
            with ExitStack() as stack:
                session = stack.enter_context(self._session(default_access_mode=READ_ACCESS))
                result = session.run(text, parameters)
                return stack.pop_all(), result

        stack, result = self._retried(begin)
        with self._translated(), stack:
            yield from result

    def plan(self, text: str, /, **parameters: Any) -> Row:
        """Run a reading statement under PROFILE, and return its tree of operators."""

        def profile(transaction: ManagedTransaction) -> Row:
            result = transaction.run(f"PROFILE {text}", parameters)
            list(result)  # Neo4j gives no profile of rows that were discarded.
            return dict(result.consume().profile or {})

        return self._attempt(lambda session: session.execute_read(profile))

    def close(self) -> None:
        """Let go of the server, which stays up for the next command."""
        self._driver.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _session(self, **options: Any) -> Session:
        return self._driver.session(database=self.login.database, **options)

    def _attempt[T](self, work: Callable[[Session], T]) -> T:
        def in_session() -> T:
            with self._session() as session:
                return work(session)

        return self._retried(in_session)

    def _retried[T](self, work: Callable[[], T]) -> T:
        with self._translated():
            for pause in _PAUSES if self._server else _PAUSES[:3]:
                uri = self.login.uri
                try:
                    return work()
                except _FAILURES as error:
                    if self._server and _has_panicked(error):
                        self._server.discard(uri)
                        self._revive()
                        continue
                    if not error.is_retryable():
                        raise
                    sleep(pause)
                    if isinstance(error, _LOST):
                        self._revive()
            return work()

    def _revive(self) -> None:
        with self._reviving:
            if self._server and (login := self._server.start()) != self.login:
                stale, self._driver, self.login = self._driver, _driver(login), login
                stale.close()

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except _FAILURES as error:
            if self._server and not isinstance(error, failures.ClientError):
                self._server.check_room()
            raise DatabaseError(self._explain(error)) from error

    def _explain(self, error: Exception) -> str:
        uri, code = self.login.uri, getattr(error, "code", None) or ""
        if isinstance(error, failures.AuthError) or code.endswith("AuthenticationRateLimit"):
            if self._server:
                path = self._server.status().password_file
                return f"Neo4j refused the password in {path}. Delete that file to get a new one."
            return (
                f"Neo4j at {uri} refused the user or password. "
                "Check PETRILENS_NEO4J_USER and PETRILENS_NEO4J_PASSWORD."
            )
        if isinstance(error, _LOST):
            if self._server:
                return f"Neo4j stopped answering. Try again; its logs are in {self._folder()}."
            return (
                f"Cannot reach Neo4j at {uri}. Start it, correct PETRILENS_NEO4J_URI, "
                "or unset that to let petrilens run its own."
            )
        if code.endswith("DatabaseNotFound"):
            return f"Neo4j at {uri} has no such database. Check PETRILENS_NEO4J_DATABASE."
        if code.endswith("AccessMode"):
            return "This statement writes, but was run read-only. Add --write to allow it."
        message = getattr(error, "message", None) or str(error)
        return f"Neo4j rejected the statement: {_one_line(message)}"

    def _folder(self) -> Path | None:
        return self._server.status().folder if self._server else None


def _has_panicked(error: Exception) -> bool:
    """After a failed write, as on a full disk, Neo4j begins no transaction until it restarts."""
    return getattr(error, "code", None) == "Neo.DatabaseError.Transaction.TransactionStartFailed"


def _one_line(message: str) -> str:
    """Neo4j follows a syntax error's position with the statement and a caret; drop those."""
    return " ".join(message.partition('\n"')[0].split())


def _driver(login: Login) -> Driver:
    malformed = DatabaseError(
        f"PETRILENS_NEO4J_URI is {login.uri!r}. Give it the form bolt://host:7687."
    )
    if not login.uri.lower().startswith(("bolt", "neo4j")):
        raise malformed  # Most likely the address of Neo4j Browser.
    try:
        return GraphDatabase.driver(
            login.uri,
            auth=(login.user, login.password),
            connection_timeout=5,
            max_transaction_retry_time=0,  # The driver would try a dead server for half a minute.
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )
    except (failures.ConfigurationError, ValueError) as error:
        raise malformed from error


def _rows(transaction: ManagedTransaction, text: str, parameters: Row) -> list[Row]:
    return _as_rows(transaction.run(text, parameters))


def _as_rows(result: Result) -> list[Row]:
    """Values stay as the driver made them: `Record.data` would copy each vector byte by byte."""
    keys = result.keys()
    return [dict(zip(keys, record, strict=True)) for record in result]
