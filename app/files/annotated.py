"""The folders that were given to `annotate`, which it scans again when it is given none."""

from collections.abc import Callable, Iterable
from pathlib import Path

from petrilens.files.identity import path_to_text, text_to_path
from petrilens.kb.server.connection import Graph
from petrilens.kb.store import meta
from petrilens.kb.store.transactions import Transaction, column, run


def annotated_folders(graph: Graph) -> list[Path]:
    """The folders, sorted. One may lie in another."""
    return list(map(text_to_path, graph.transact(lambda tx: column(tx, "folders/read"))))


def remember_folders(graph: Graph, paths: Iterable[Path]) -> None:
    """Add those of the paths that are folders."""
    named = {path_to_text(path) for path in paths if path.is_dir()}

    def work(tx: Transaction) -> None:
        if named.difference(column(tx, "folders/read")):
            meta.lock(tx)
            run(tx, "folders/add", folders=sorted(named.difference(column(tx, "folders/read"))))

    if named:
        graph.transact(work)


def drop_folders(graph: Graph, goes: Callable[[Path], bool]) -> None:
    """Stop scanning some of the folders."""
    if going := list(map(path_to_text, filter(goes, annotated_folders(graph)))):
        graph.transact(lambda tx: run(tx, "folders/delete", folders=going))
