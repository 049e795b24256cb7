"""What every job of a library is given: its folder, its graph, and a way to report."""

import threading
from collections.abc import Callable, Iterable
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from petrilens.errors import PetrilensError
from petrilens.kb.server.connection import Graph, connect, own_login
from petrilens.kb.server.managed import ManagedServer
from petrilens.kb.store import meta
from petrilens.kb.store.meta import Meta
from petrilens.loader.ontology.builtin import builtin_digest, builtin_knowledge
from petrilens.progress import Progress

if TYPE_CHECKING:
    from filelock import BaseFileLock

    from petrilens.cypher.filters import Filter
    from petrilens.kb.knowledge import Knowledge
    from petrilens.search.parsing import QueryParser
    from petrilens.sources.contract import Source
    from petrilens.sources.registry import Sources

_LOADING = "Loading the built-in knowledge"


class Workspace:
    """What a job of a library is given: its folder, its graph, and a way to report.

    Connects on first use, and is thread-safe. `refresh` infers again what is stale.
    """

    def __init__(
        self,
        folder: Path,
        progress: Progress,
        warn: Callable[[str], None],
        *,
        managed: bool,
        filters: Iterable[Filter] = (),
        refresh: Callable[[Workspace], None],
        sources: Iterable[Source[Any]] = (),
    ) -> None:
        self._managed = managed
        self._refresh = refresh
        self.folder = folder
        self.progress = progress
        self.warn = warn
        self.last_reasoning: object = None
        """Kept for `current_reasoning`, as it serves while the knowledge stays the same."""
        self._more_sources = tuple(sources)
        self._graph: Graph | None = None
        self._connecting = threading.Lock()
        self._builtin = builtin_digest()
        self._more_filters = tuple(filters)

    @cached_property
    def sources(self) -> Sources:
        """The built-in sources, and those that the library was given."""
        from petrilens.sources.registry import Sources

        return Sources().plus(self._more_sources)

    @property
    def graph(self) -> Graph:
        with self._connecting:
            if self._graph is None:
                self._graph = self._connect()
            return self._graph

    @property
    def server(self) -> ManagedServer | None:
        """The folder's own Neo4j, unless the graph is on a server of the user's."""
        return ManagedServer(self.folder) if self._managed or not own_login() else None

    def _connect(self) -> Graph:
        if server := self.server:
            return Graph(server.start(self.progress), server)
        return connect(self.folder, self.progress)

    def with_progress(self, progress: Progress) -> Self:
        """A workspace on the same connection that reports to `progress`."""
        other = copy(self)
        other._graph, other.progress = self.graph, progress
        return other

    def close(self) -> None:
        with self._connecting:
            if self._graph is not None:
                self._graph.close()
            self._graph = None

    def subfolder(self, name: str) -> Path:
        """A folder of the library's, made private if it is new."""
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self.folder / name).mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise PetrilensError(
                f"Cannot keep a library in {self.folder}: {error.strerror}. "
                "Name a folder that you can write to with --library."
            ) from error
        return self.folder / name

    def lock(self, name: str) -> BaseFileLock:
        """A lock among this library's commands, which the system frees when one is killed."""
        from filelock import FileLock

        return FileLock(self.subfolder("locks") / f"{name}.lock")

    @cached_property
    def parser(self) -> QueryParser:
        """The parser of queries, with the built-in filters and those that the library was given."""
        from petrilens.search.parsing import QueryParser

        return QueryParser(self._more_filters, self.progress)

    def knowledge(self) -> Knowledge:
        from petrilens.kb.store.knowledge.reading import pull

        return self.graph.transact(pull)

    def created(self) -> Meta:
        """The library's Meta, after making the library if there is none."""
        if state := meta.read_meta(self.graph):
            return state
        with self.lock("prepare"):
            return meta.create(self.graph)

    def prepared(self) -> Self:
        """This workspace, once its library has today's format and built-in knowledge."""
        self._prepare()
        return self

    def ready(self) -> Self:
        """This workspace, prepared, and with an interrupted command's inference finished."""
        if self._prepare().stale:
            self._refresh(self)
        return self

    def _prepare(self) -> Meta:
        state = self.created()
        meta.refuse_half_restored(state)
        if state.format == meta.FORMAT and state.builtin == self._builtin:
            return state
        from petrilens.kb.store.knowledge.builtin import install_builtin

        self.progress(_LOADING, 0, None)
        with self.lock("prepare"):
            state, builtin = self.graph.transact(meta.peek), builtin_knowledge()
            # A migrated library answers at once: its records are stale, so `annotate` redoes them.
            infer = state.format == meta.FORMAT
            meta.migrate(
                self.graph,
                state,
                lambda tx: install_builtin(tx, builtin, self._builtin, infer=infer),
            )
        self.progress(_LOADING, 1, 1)
        return self.created()
