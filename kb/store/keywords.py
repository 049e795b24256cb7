"""What the library knows of a picture's keywords, and the words exported for each photo."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from petrilens.kb.store import meta
from petrilens.kb.store.transactions import Transaction, column, run, run_rows
from petrilens.kb.tags import SEPARATOR


@dataclass(frozen=True)
class History:
    """What the library knows of a picture, under any metadata.

    `exported` are the case-folded words that were exported for it, except the user's own keywords.
    `earlier` are the properties of the file at its path, or else of a photo with the same pixels.
    """

    exported: frozenset[str]
    earlier: Mapping[str, Any]


def histories(tx: Transaction, files: Sequence[tuple[str, str]]) -> list[History]:
    """The history of each pair of a photo's id and a path, whichever photo lay there so far."""
    rows = [{"photo": photo, "path": path} for photo, path in files]
    found = {}
    for photo, path, relatives, earlier in run_rows(tx, "keywords/histories", rows):
        exported = {word for words, _ in relatives for word in words or ()}
        own = {word.casefold() for _, paths in relatives for word in _levels(paths)}
        found[photo, path] = History(frozenset(exported - own), earlier)
    return [found.get(file, History(frozenset(), {})) for file in files]


def remember_exported(tx: Transaction, photo: str, words: Collection[str]) -> None:
    """Add case-folded words to those that were exported for a photo."""
    meta.lock(tx)
    run(tx, "keywords/remember", id=photo, words=sorted(words))


def exported_anywhere(tx: Transaction) -> set[str]:
    """The words that were exported for any photo. It reads them all."""
    return set(column(tx, "keywords/exported"))


def _levels(paths: Iterable[str] | None) -> list[str]:
    return [word for path in paths or () for word in path.split(SEPARATOR)]
