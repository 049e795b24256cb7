"""Taking photos out of the library: `forget`, `prune`, and photos that an edit replaced."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import batched
from pathlib import Path

from petrilens.errors import PetrilensError, UnreadablePhotoError
from petrilens.files.annotated import annotated_folders, drop_folders
from petrilens.files.identity import path_to_text, pixel_id, text_to_path
from petrilens.files.lookup import companions, photo_with_content
from petrilens.files.paths import real_path
from petrilens.files.presence import (
    Absent,
    absent_photos,
    check_presence,
    drop_gone_copies,
    files_in,
    lies_under,
)
from petrilens.kb.store import files, forgotten, journal, meta, photos, pruned
from petrilens.kb.store.photos import PhotoFacts
from petrilens.kb.store.transactions import Transaction
from petrilens.results import Missing
from petrilens.workspace import Workspace

THUMBNAILS = "thumbnails"
"""The library's subfolder in which each file's name starts with its photo's id."""

_PHOTOS_A_TRANSACTION = 200


def forget(workspace: Workspace, paths: Sequence[Path]) -> int:
    """Remove the photos at or below the paths, and return how many.

    Every copy of each goes, and the other half of a RAW and JPEG pair.
    """
    found = {path: _photos_at(workspace, path) for path in map(real_path, paths)}
    kept = {path: _pruned_at(workspace, path) for path in found}
    folders = annotated_folders(workspace.graph)
    for path, ids in found.items():
        if not (ids or kept[path] or path in folders or os.path.lexists(path)):
            raise PetrilensError(
                f"{path_to_text(path)} is neither in the library nor on disk. Check the path."
            )
    drop_folders(workspace.graph, lambda folder: any(map(folder.is_relative_to, found)))
    for path, ids in found.items():
        named = path_to_text(path)

        def mark(tx: Transaction, facts: list[PhotoFacts], named: str = named) -> list[PhotoFacts]:
            marks = [mark for one in facts for mark in (one.id, one.pixel_id, *one.paths)]
            forgotten.remember(tx, named, [named, *marks])
            return facts

        if kept[path]:
            workspace.graph.transact(partial(_forget_pruned, named=named, pixel_ids=kept[path]))
        elif not ids:
            workspace.graph.transact(lambda tx: mark(tx, []))
            workspace.warn(f"The library had no photo at {named}. It will be left out from now on.")
        _remove(workspace, ids, mark)
    return len({photo for ids in found.values() for photo in ids})


def _pruned_at(workspace: Workspace, path: Path) -> list[str]:
    """The pixel ids of the pruned photos that lay at or below a path, or that lie there now."""
    kept = workspace.graph.transact(pruned.last_paths)
    there = set()
    if kept and path.is_file():
        with suppress(UnreadablePhotoError):
            there.add(pixel_id(path))
    return [
        pixels
        for pixels, paths in kept
        if pixels in there or any(lies_under(one, [path]) for one in paths)
    ]


def _forget_pruned(tx: Transaction, named: str, pixel_ids: Sequence[str]) -> None:
    meta.lock(tx)
    forgotten.remember(tx, named, [named, *pixel_ids])
    pruned.delete(tx, pixel_ids)
    journal.trim(tx)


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


def missing_photos(workspace: Workspace, under: Sequence[Path] = ()) -> list[Missing]:
    """The photos whose files were all deleted or overwritten, in the order of their paths.

    With `under`, only those that had a file there, and what is offline there counts as deleted.
    """
    graph, folders = workspace.graph, list(map(real_path, under))
    absent = absent_photos(graph)
    absent += [Absent(photo, [path], []) for photo, path, _ in graph.transact(photos.replaced)]
    paths = {
        one.id: text_to_path(one.paths[0])
        for one in absent
        if all(lies_under(path, folders) for path in one.offline)
        and (not folders or any(lies_under(path, folders) for path in one.paths))
    }
    facts = graph.transact(lambda tx: photos.read_facts(tx, list(paths)))
    missing = (Missing(one.id, paths[one.id], one.corrections) for one in facts)
    return sorted(missing, key=lambda one: one.path)


def prune(workspace: Workspace, chosen: Iterable[Missing] | None, under: Sequence[Path]) -> int:
    """Remove the missing photos, or the `chosen` ones that still are, and return how many.

    Their corrections are kept aside, in case a photo was only moved.
    """
    graph, names = workspace.graph, workspace.sources.file_properties()
    check_presence(graph, names)
    drop_gone_copies(graph, names, gone := list(map(real_path, under)))
    drop_folders(
        graph, lambda folder: any(map(folder.is_relative_to, gone)) and not folder.exists()
    )
    ids = {one.id for one in missing_photos(workspace, under)}
    if chosen is not None:
        ids.intersection_update(one.id for one in chosen)

    def choose(tx: Transaction, facts: list[PhotoFacts]) -> list[PhotoFacts]:
        missing = [one for one in facts if one.missing]
        pruned.keep_corrections(tx, [one.id for one in missing])
        return missing

    return _remove(workspace, ids, choose)


def drop_replaced(workspace: Workspace) -> None:
    """Remove the photos that were overwritten, unless corrections would go with them."""
    ids = [photo for photo, _, holds in workspace.graph.transact(photos.replaced) if not holds]
    _remove(workspace, ids, lambda _, facts: [one for one in facts if not one.paths])


def _remove(
    workspace: Workspace,
    ids: Collection[str],
    choose: Callable[[Transaction, list[PhotoFacts]], list[PhotoFacts]],
) -> int:
    """Delete those of the photos that `choose` picks under the lock, and return how many."""
    if not ids:
        return 0
    removed = 0
    drop_derived(workspace.folder, ids)  # First as well: after a crash, the ids are unknown.
    for batch in batched(sorted(ids), _PHOTOS_A_TRANSACTION):

        def work(tx: Transaction, batch: Sequence[str] = batch) -> int:
            meta.lock(tx)
            chosen = choose(tx, photos.read_facts(tx, batch))
            photos.delete_photos(tx, [one.id for one in chosen])
            return len(chosen)

        removed += workspace.graph.transact(work)
        workspace.progress("Removing", removed, len(ids))
    drop_derived(workspace.folder, ids)
    return removed


def drop_derived(folder: Path, ids: Collection[str]) -> None:
    """Delete the photos' thumbnails, and the copy of the vectors."""
    from petrilens.search import photo_vectors

    photo_vectors.drop(folder)
    prefixes, length = set(ids), len(next(iter(ids)))
    for thumbnail in (folder / THUMBNAILS).glob("*"):
        if thumbnail.name[:length] in prefixes:
            thumbnail.unlink(missing_ok=True)
