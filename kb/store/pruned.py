"""The corrections of pruned photos, which still teach, and wait for the image data to return."""

from collections.abc import Sequence

from petrilens.kb.store import meta
from petrilens.kb.store.transactions import Transaction, column, run


def keep_corrections(tx: Transaction, ids: Sequence[str]) -> None:
    """Take the corrections off photos that are about to be deleted."""
    run(tx, "pruned/keep", ids=ids)


def last_paths(tx: Transaction) -> list[tuple[str, list[str]]]:
    """The hash of each pruned photo's image data, with the paths that it had."""
    return [(pixel_id, paths) for pixel_id, paths in run(tx, "pruned/list")]


def delete(tx: Transaction, pixel_ids: Sequence[str]) -> None:
    """Remove what was kept of the pruned photos with this image data."""
    if concepts := column(tx, "pruned/delete", pixel_ids=pixel_ids):
        meta.mark_stale(tx, concepts=concepts)
