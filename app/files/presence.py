"""Which files are still there, which were deleted, and which are only offline."""

import os
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import batched
from pathlib import Path

from petrilens.files.identity import path_to_text, text_to_path
from petrilens.kb.server.connection import Graph
from petrilens.kb.store import files, meta
from petrilens.kb.store.transactions import Transaction

_FILES_A_TRANSACTION = 2000


def is_gone(path: str) -> bool:
    """Whether the path is known to hold no file. Lack of permission does not tell."""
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
        yield from files.files_under(graph, list(map(_as_prefix, texts)))


def _as_prefix(folder: str) -> str:
    return folder.rstrip(os.sep) + os.sep


def lies_under(path: str, folders: Collection[Path]) -> bool:
    """Whether a stored path is one of the folders, or lies below one."""
    return any(map(text_to_path(path).is_relative_to, folders))


class Offline:
    """Tells a file that is offline from one that was deleted.

    A file's root is the folder that was annotated, or a drive that was mounted below it. The root
    is offline if none of the library's files is left in it: it is absent or empty, or another
    drive has taken its place. A link whose target is gone is offline too.
    """

    def __init__(self, graph: Graph) -> None:
        self._is_deserted = cache(partial(_is_deserted, graph))

    def __call__(self, path: str, root: int | None) -> bool:
        """Whether a file that is gone may come back. `root` is the length of its root's path."""
        folder = path[:root] if root else path.rpartition(os.sep)[0]
        return self._is_deserted(folder) or text_to_path(path).is_symlink()


def _is_deserted(graph: Graph, folder: str) -> bool:
    return all(is_gone(path) for path, _ in files.files_under(graph, [_as_prefix(folder)]))


@dataclass(frozen=True)
class Absent:
    """A photo none of whose files is there: all its paths, and those of them that are offline."""

    id: str
    paths: list[str]
    offline: list[str]


def absent_photos(graph: Graph) -> list[Absent]:
    """The photos whose files are all gone, as the disks say now. It changes nothing."""
    gone = {path for path, _ in files.files_under(graph, [""]) if is_gone(path)}
    is_offline, absent = Offline(graph), {}
    for paths in batched(gone, _FILES_A_TRANSACTION):
        ids = {file.photo for file in files.known_files(graph, paths).values()}
        for photo, roots in graph.transact(partial(files.roots_of, ids=ids)).items():
            if gone.issuperset(roots):
                offline = [path for path, root in roots.items() if is_offline(path, root)]
                absent[photo] = Absent(photo, sorted(roots), offline)
    return list(absent.values())


def outdated(marked: Iterable[tuple[str, bool]]) -> Iterator[tuple[str, bool]]:
    """The files whose mark is wrong, each with the right one."""
    return ((path, not missing) for path, missing in marked if is_gone(path) != missing)


def check_presence(graph: Graph, names: list[str], roots: Iterable[Path] | None = None) -> int:
    """Correct the marks below `roots`, or everywhere, and return how many files went missing.

    `names` are the lists that a photo takes from its files.
    """
    marked = files.files_under(graph, [""]) if roots is None else files_in(graph, roots)
    gone = 0
    for batch in batched(outdated(marked), _FILES_A_TRANSACTION):
        graph.transact(partial(_mark, missing=dict(batch), names=names))
        gone += sum(missing for _, missing in batch)
    return gone


def _mark(tx: Transaction, missing: dict[str, bool], names: list[str]) -> None:
    meta.lock(tx)
    beside = dict(outdated(files.files_beside(tx, list(missing))))
    files.summarise_for_later(tx, files.mark(tx, missing | beside), names)


def drop_gone_copies(graph: Graph, names: list[str], under: Collection[Path] = ()) -> None:
    """Unlink the files that were moved or deleted while their photo lies elsewhere too.

    An offline copy stays known, unless it is `under` one of these folders.
    """
    is_offline = Offline(graph)
    gone = [
        path
        for path, root, renamed in files.missing_copies(graph)
        if is_gone(path) and (renamed or lies_under(path, under) or not is_offline(path, root))
    ]

    def unlink(tx: Transaction, paths: tuple[str, ...]) -> None:
        meta.lock(tx)
        files.summarise_for_later(tx, files.link(tx, [], paths), names)

    for paths in batched(gone, _FILES_A_TRANSACTION):
        graph.transact(partial(unlink, paths=paths))
