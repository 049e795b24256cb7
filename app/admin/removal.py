"""Taking photos out of the library: `forget`, `prune`, and photos that an edit replaced."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import batched
from pathlib import Path

from petrilens.errors import PetrilensError
from petrilens.files.identity import path_to_text, text_to_path
from petrilens.files.lookup import companions, photo_with_content
from petrilens.files.paths import real_path
from petrilens.files.presence import check_presence, files_in
from petrilens.kb.store import files, forgotten, meta, photos
from petrilens.kb.store.photos import PhotoFacts
from petrilens.kb.store.transactions import Transaction
from petrilens.results import Missing
from petrilens.workspace import Workspace

THUMBNAILS = "thumbnails"
"""The library's subfolder in which each file's name starts with its photo's id."""

_PHOTOS_A_TRANSACTION = 200


def forget(workspace: Workspace, paths: Sequence[Path]) -> int:
    """Every copy of each photo goes, and the other half of a RAW and JPEG pair."""
    found = {path: _photos_at(workspace, path) for path in map(real_path, paths)}
    for path, ids in found.items():
        if not ids and not os.path.lexists(path):
            raise PetrilensError(
                f"{path_to_text(path)} is neither in the library nor on disk. Check the path."
            )
    for path, ids in found.items():
        named = path_to_text(path)

        def mark(tx: Transaction, facts: list[PhotoFacts], named: str = named) -> list[PhotoFacts]:
            marks = [mark for one in facts for mark in (one.id, one.pixel_id, *one.paths)]
            forgotten.remember(tx, named, [named, *marks])
            return facts

        if not ids:
            workspace.graph.transact(lambda tx: mark(tx, []))
            workspace.warn(f"The library had no photo at {named}. It will be left out from now on.")
        _remove(workspace, ids, mark)
    return len({photo for ids in found.values() for photo in ids})


def _photos_at(workspace: Workspace, path: Path) -> list[str]:
    graph = workspace.graph
    ids = {
        file.photo
        for batch in batched((text for text, _ in files_in(graph, [path])), 5000)
        for file in files.known_files(graph, batch).values()
    }
    if path.is_file():
        ids.update(companions(graph, path), photo_with_content(graph, path))
    ids.update(
        photo
        for photo, last_path, _ in graph.transact(photos.replaced)
        if text_to_path(last_path).is_relative_to(path)
    )
    return graph.transact(lambda tx: photos.twins(tx, sorted(ids)))


def missing_photos(workspace: Workspace) -> list[Missing]:
    check_presence(workspace.graph, workspace.sources.file_properties())
    ids = photos.missing_ids(workspace.graph)
    missing = (
        Missing(one.id, text_to_path((one.paths or [one.last_path or ""])[0]), one.corrections)
        for one in workspace.graph.transact(lambda tx: photos.read_facts(tx, ids))
    )
    return sorted(missing, key=lambda one: one.path)


def prune(workspace: Workspace, chosen: Iterable[Missing] | None) -> int:
    """A photo whose drive came back since it was listed stays."""
    ids = {one.id for one in missing_photos(workspace)}
    if chosen is not None:
        ids.intersection_update(one.id for one in chosen)
    return _remove(workspace, ids, lambda _, facts: [one for one in facts if one.missing])


def drop_replaced(workspace: Workspace) -> None:
    """An edited photo's old version goes, unless the user's corrections would go with it."""
    ids = [photo for photo, _, holds in workspace.graph.transact(photos.replaced) if not holds]
    _remove(workspace, ids, lambda _, facts: [one for one in facts if not one.paths])


def _remove(
    workspace: Workspace,
    ids: Collection[str],
    choose: Callable[[Transaction, list[PhotoFacts]], list[PhotoFacts]],
) -> int:
    """`choose` has the last word, under the lock."""
    if not ids:
        return 0
    removed = 0
    _drop_derived(workspace.folder, ids)  # First as well: after a crash, the ids are unknown.
    for batch in batched(sorted(ids), _PHOTOS_A_TRANSACTION):

        def work(tx: Transaction, batch: Sequence[str] = batch) -> int:
            meta.lock(tx)
            chosen = choose(tx, photos.read_facts(tx, batch))
            photos.delete_photos(tx, [one.id for one in chosen])
            return len(chosen)

        removed += workspace.graph.transact(work)
        workspace.progress("Removing", removed, len(ids))
    _drop_derived(workspace.folder, ids)
    return removed


def _drop_derived(folder: Path, ids: Collection[str]) -> None:
    from petrilens.search import photo_vectors

    photo_vectors.drop(folder)
    prefixes, length = set(ids), len(next(iter(ids)))
    for thumbnail in (folder / THUMBNAILS).glob("*"):
        if thumbnail.name[:length] in prefixes:
            thumbnail.unlink(missing_ok=True)
