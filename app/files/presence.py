"""Which files are still there. A photo with none is marked missing, and never removed here."""

import os
from collections.abc import Iterable, Iterator
from itertools import batched
from pathlib import Path

from petrilens.files.identity import path_to_text, text_to_path
from petrilens.kb.server.connection import Graph
from petrilens.kb.store import files, meta
from petrilens.kb.store.transactions import Transaction

_FILES_A_TRANSACTION = 2000


def is_gone(path: str) -> bool:
    """A file that cannot be checked, for want of permission say, is not known to be gone."""
    try:
        text_to_path(path).stat()
    except FileNotFoundError, NotADirectoryError:
        return True
    except OSError:
        return False
    return False


def files_in(graph: Graph, paths: Iterable[Path]) -> Iterator[tuple[str, bool]]:
    """The library's files at or below the paths, and whether each is marked missing."""
    for texts in batched(map(path_to_text, paths), _FILES_A_TRANSACTION):
        yield from ((file.path, file.missing) for file in files.known_files(graph, texts).values())
        yield from files.files_under(graph, [text.rstrip(os.sep) + os.sep for text in texts])


def outdated(marked: Iterable[tuple[str, bool]]) -> Iterator[tuple[str, bool]]:
    """The files whose mark is wrong, each with the right one."""
    return ((path, not missing) for path, missing in marked if is_gone(path) != missing)


def check_presence(graph: Graph, names: list[str], roots: Iterable[Path] | None = None) -> int:
    """Correct the marks below `roots`, or everywhere. Returns how many files went missing.

    `names` are the lists that a photo takes from its files.
    """
    marked = files.files_under(graph, [""]) if roots is None else files_in(graph, roots)
    gone = 0
    for batch in batched(outdated(marked), _FILES_A_TRANSACTION):
        graph.transact(lambda tx, batch=batch: _mark(tx, dict(batch), names))  # type: ignore[misc]
        gone += sum(missing for _, missing in batch)
    return gone


def _mark(tx: Transaction, missing: dict[str, bool], names: list[str]) -> None:
    meta.lock(tx)
    beside = dict(outdated(files.files_beside(tx, list(missing))))
    if reworded := files.summarise(tx, files.mark(tx, missing | beside), names):
        meta.mark_stale(tx, photos=reworded)
