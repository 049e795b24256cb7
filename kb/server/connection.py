"""The way to a library's graph: the user's own Neo4j if the environment names one, else ours."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from threading import Lock
from time import sleep
from typing import Any, Self

from neo4j import (
    READ_ACCESS,
    Driver,
    GraphDatabase,
    ManagedTransaction,
    Record,
    Result,
    Session,
    exceptions,
)

from petrilens.cypher import versioned
from petrilens.errors import DatabaseError
from petrilens.kb.server.failures import FAILURES, LOST, explained, has_panicked
from petrilens.kb.server.home import USER, Login
from petrilens.kb.server.managed import ManagedServer
from petrilens.progress import Progress, silent

type Row = dict[str, Any]

# Python would otherwise print the driver's notes on each lost connection, which is retried here.
logging.getLogger("neo4j").addHandler(logging.NullHandler())

_PAUSES = (0.0, 0.1, 0.3, 1.0, 2.0)
"""Seconds to wait before each new attempt at work that failed for a passing reason."""
_CLUSTER_PAUSES = (*_PAUSES, *[3.0] * 9)
"""Half a minute, which is as long as the driver itself would give a cluster to elect a leader."""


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


class Transaction:
    """The driver's transaction, with the version of Cypher stated for each statement."""

    def __init__(self, managed: ManagedTransaction) -> None:
        self._managed = managed

    def run(self, text: str, parameters: Row | None = None, /, **more: Any) -> Result:
        return self._managed.run(versioned(text), {**(parameters or {}), **more})


class Graph:
    """One Neo4j database. It is thread-safe, and every failure is a one-line `DatabaseError`.

    A transaction is run again after a deadlock or a lost connection, for which a managed server
    is restarted. A commit whose outcome is unknown is never repeated. On a cluster, each
    transaction sees this object's earlier ones, and all that was committed before the first.
    """

    def __init__(self, login: Login, server: ManagedServer | None = None) -> None:
        self.login = login
        self._server = server
        self._reviving = Lock()
        self._driver = _driver(login)
        is_routed = login.uri.lower().startswith("neo4j")
        self._bookmarks = GraphDatabase.bookmark_manager() if is_routed else None
        self._has_answered = False

    def read(self, text: str, /, **parameters: Any) -> list[Row]:
        """Run one statement in a transaction that refuses to write."""
        return self._read(lambda transaction: _as_rows(transaction.run(text, parameters)))

    def write(self, text: str, /, **parameters: Any) -> list[Row]:
        return self.transact(lambda transaction: _as_rows(transaction.run(text, parameters)))

    def transact[T](self, work: Callable[[Transaction], T]) -> T:
        """Commit all that `work` does, or none of it. It may be called more than once."""
        return self._attempt(
            lambda session: session.execute_write(lambda tx: work(Transaction(tx)))
        )

    def autocommit(self, text: str, /, **parameters: Any) -> list[Row]:
        """Run a statement that makes its own transactions: `CALL { } IN TRANSACTIONS`."""
        self.read("RETURN 1")  # Revives the server, since the statement itself cannot be repeated.
        with self._translated(), self._session() as session:
            return _as_rows(session.run(versioned(text), parameters))

    def stream(self, text: str, /, **parameters: Any) -> Iterator[Record]:
        """Read a result that is too large to hold, record by record."""

        def begin() -> tuple[ExitStack, Result]:
            with ExitStack() as stack:
                session = stack.enter_context(self._session(default_access_mode=READ_ACCESS))
                result = session.run(versioned(text), parameters)
                return stack.pop_all(), result

        stack, result = self._retried(begin)
        with self._translated(), stack:
            yield from result

    def position(self) -> str:
        """The bookmark of the last commit, which differs after any write by anyone."""

        def bookmark(session: Session) -> str:
            session.execute_read(lambda tx: Transaction(tx).run("RETURN 1").consume())
            return " ".join(sorted(session.last_bookmarks().raw_values))

        return self._attempt(bookmark)

    def plan(self, text: str, /, **parameters: Any) -> Row:
        """Run a reading statement under PROFILE, and return its tree of operators."""

        def profile(transaction: Transaction) -> Row:
            result = transaction.run(f"PROFILE {text}", parameters)
            list(result)  # Neo4j gives no profile of rows that were discarded.
            return dict(result.consume().profile or {})

        return self._read(profile)

    def close(self) -> None:
        """Let go of the server, which stays up for the next command."""
        self._driver.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _session(self, **options: Any) -> Session:
        return self._driver.session(
            database=self.login.database, bookmark_manager=self._bookmarks, **options
        )

    def _read[T](self, work: Callable[[Transaction], T]) -> T:
        return self._attempt(lambda session: session.execute_read(lambda tx: work(Transaction(tx))))

    def _attempt[T](self, work: Callable[[Session], T]) -> T:
        def in_session() -> T:
            with self._session() as session:
                return work(session)

        return self._retried(in_session)

    def _retried[T](self, work: Callable[[], T]) -> T:
        with self._translated():
            attempts = count()
            while True:
                uri = self.login.uri
                try:
                    self._catch_up()
                    return work()
                except FAILURES as error:
                    attempt, pauses = next(attempts), self._pauses(error)
                    if attempt >= len(pauses):
                        raise
                    if self._server and has_panicked(error):
                        self._server.discard(uri)
                        self._revive()
                        continue
                    if not error.is_retryable():
                        raise
                    sleep(pauses[attempt])
                    if isinstance(error, LOST):
                        self._revive()

    def _catch_up(self) -> None:
        """Take a first bookmark from a cluster's leader, to see the command before this one."""
        if self._bookmarks is not None and not self._has_answered:
            with self._session() as session:
                session.execute_write(lambda tx: Transaction(tx).run("RETURN 1").consume())
            self._has_answered = True

    def _pauses(self, error: Exception) -> tuple[float, ...]:
        """An address that has never answered is more likely wrong than in an election."""
        if self._server:
            return _PAUSES
        is_unknown = type(error) is exceptions.ServiceUnavailable and not self._has_answered
        return _PAUSES[:3] if self._bookmarks is None or is_unknown else _CLUSTER_PAUSES

    def _revive(self) -> None:
        with self._reviving:
            if self._server and (login := self._server.start()) != self.login:
                stale, self._driver, self.login = self._driver, _driver(login), login
                stale.close()

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except FAILURES as error:
            if self._server and not isinstance(error, exceptions.ClientError):
                self._server.check_room()
            raise explained(error, self.login.uri, self._server) from error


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
    except (exceptions.ConfigurationError, ValueError) as error:
        raise malformed from error


def _as_rows(result: Result) -> list[Row]:
    """Values stay as the driver made them: `Record.data` would copy each vector byte by byte."""
    keys = result.keys()
    return [dict(zip(keys, record, strict=True)) for record in result]
