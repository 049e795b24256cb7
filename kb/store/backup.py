"""Copying a whole library out of a graph and into another, whatever its nodes hold."""

import sqlite3
import uuid
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import batched
from pathlib import Path
from typing import Any, BinaryIO

from petrilens.cypher import statement
from petrilens.errors import PetrilensError
from petrilens.kb.server.connection import Graph
from petrilens.kb.store import meta
from petrilens.kb.store.archive import Line, read_archive, tagged, write_archive
from petrilens.kb.store.knowledge.builtin import snapshot
from petrilens.kb.store.knowledge.reading import pull
from petrilens.kb.store.transactions import Transaction, column, run
from petrilens.progress import Progress

_NODES_A_BATCH = 1000
_RELATIONSHIPS_A_BATCH = 5000


class NotEmptyError(PetrilensError):
    """A restore was refused, as the library holds something of the user's."""


def dump(tx: Transaction, file: BinaryIO, progress: Progress) -> None:
    """Write the library to a file. The lock is held throughout, so that it is of one moment."""
    meta.lock(tx)
    header = {"meta": column(tx, "meta/read")[0], "nodes": column(tx, "backup/count")[0] - 1}
    write_archive(
        file, header, _with_progress(_batches(tx), "Backing up", header["nodes"], progress)
    )


def _batches(tx: Transaction) -> Iterator[Line]:
    for nodes in batched(tx.run(statement("backup/nodes")), _NODES_A_BATCH):
        yield {"nodes": [[key, labels, tagged(values)] for key, labels, values in nodes]}
    for arcs in batched(tx.run(statement("backup/relationships")), _RELATIONSHIPS_A_BATCH):
        yield {"arcs": [[start, kind, tagged(values), end] for start, kind, values, end in arcs]}


def _with_progress(
    lines: Iterable[Line], task: str, nodes: int, progress: Progress
) -> Iterator[Line]:
    done = {"nodes": 0, "arcs": 0}
    for line in lines:
        yield line
        for part, rows in line.items():
            done[part] += len(rows)
        if done["arcs"]:
            progress(f"{task} relationships", done["arcs"], None)
        else:
            progress(f"{task} nodes", done["nodes"], nodes)


def check_backup(path: Path) -> None:
    """Read the file through, so that a damaged one changes nothing."""
    lines = read_archive(path)
    meta.refuse_newer(next(lines).get("meta", {}).get("format"), "This backup")
    for _ in lines:
        pass


def load(graph: Graph, path: Path, progress: Progress) -> None:
    """Fill the graph from a backup. Until the last transaction, Meta marks it as unusable."""
    token = str(uuid.uuid4())
    graph.transact(lambda tx: _claim(tx, token))

    def step(name: str, **parameters: Any) -> list[Any]:
        def work(tx: Transaction) -> list[Any]:
            meta.lock(tx, token)
            return run(tx, name, **parameters)

        return graph.transact(work)

    while step("backup/clear", limit=_NODES_A_BATCH)[0]["deleted"]:
        progress("Clearing", 0, None)
    lines = read_archive(path)
    header = next(lines)
    with closing(_NewIds()) as ids:
        for line in _with_progress(lines, "Restoring", header["nodes"], progress):
            if "nodes" in line:
                ids.add(step("backup/create_nodes", rows=line["nodes"]))
            else:
                rows = [[ids[start], *arc, ids[end]] for start, *arc, end in line["arcs"]]
                step("backup/create_relationships", rows=rows)
    step("backup/finish", properties=header["meta"])


def _claim(tx: Transaction, token: str) -> None:
    """Mark an empty library as being restored. What a cut-short restore left counts as empty."""
    state = meta.lock_unchecked(tx)
    if not state.restoring and (
        state.exclude or run(tx, "backup/content") or pull(tx) != snapshot(tx)
    ):
        raise NotEmptyError(
            "This library already has photos or knowledge of its own, which restore never "
            "overwrites. Restore into a new one with --library DIR, or into an empty database."
        )
    meta.update(tx, restoring=token)


class _NewIds:
    """Each node's element id in the new graph, in a temporary file to keep memory flat."""

    def __init__(self) -> None:
        self._table = sqlite3.connect("")
        self._table.execute("CREATE TABLE ids (old TEXT PRIMARY KEY, new TEXT) WITHOUT ROWID")

    def add(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._table.executemany("INSERT INTO ids VALUES (?, ?)", (tuple(pair) for pair in pairs))

    def __getitem__(self, old: str) -> str | None:
        row = self._table.execute("SELECT new FROM ids WHERE old = ?", (old,)).fetchone()
        return row[0] if row else None

    def close(self) -> None:
        self._table.close()
