"""Corrected photos whose path now holds another photo, which may be an edit of the same picture.

A `REPLACES` arc is committed with the new photo, and stays until the two have been compared.
"""

from collections.abc import Sequence
from typing import NamedTuple

from petrilens.kb.store import corrections, meta
from petrilens.kb.store.files import File
from petrilens.kb.store.transactions import Transaction, column, run, run_rows


class Replacement(NamedTuple):
    """Two photos' ids, and the path. It is `renamed` if files only changed their names."""

    old: str
    new: str
    path: str
    renamed: bool


def note_replacements(tx: Transaction, files: Sequence[File]) -> None:
    """Record the corrected photos from which these files are about to take a path."""
    run_rows(tx, "edits/note", [{"path": file.path, "photo": file.photo} for file in files])


def pending(tx: Transaction) -> list[Replacement]:
    """The replacements that are still to be compared."""
    return [Replacement(*row) for row in run(tx, "edits/pending")]


def close(tx: Transaction, replacement: Replacement, *, same_picture: bool) -> None:
    """End a replacement. The same picture inherits the corrections."""
    meta.lock(tx)
    pair = {"old": replacement.old, "new": replacement.new}
    if same_picture:
        corrections.follow_renames(tx)
        concepts = column(tx, "edits/inherit", **pair)
        run(tx, "edits/retire", **pair)
        corrections.attach(tx)
        meta.mark_stale(tx, concepts=concepts, photos=[replacement.new])
    run(tx, "edits/close", **pair)
