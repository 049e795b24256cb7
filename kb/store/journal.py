"""The user's changes, newest first, with what `undo` and `redo` need to reverse them."""

import uuid
from dataclasses import asdict, dataclass, field

from petrilens.kb.knowledge import Knowledge
from petrilens.kb.store.corrections import Verdict, Verdicts, attach, follow_renames, stale_example
from petrilens.kb.store.knowledge.packing import pack, unpack
from petrilens.kb.store.meta import StaleExample
from petrilens.kb.store.transactions import Transaction, column, run

UNDO_DEPTH = 100


@dataclass(frozen=True)
class Entry:
    """One change, as it was last made or taken back: the items that this replaced and put.

    It names no path, and is joined to its photos, so that it loses a photo that is forgotten.
    `pixel_ids` hash their image data.
    """

    number: int
    key: str
    action: str
    concept: str | None = None
    before: Knowledge = field(default_factory=Knowledge)
    after: Knowledge = field(default_factory=Knowledge)
    pixel_ids: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Swap:
    """A photo whose verdict was exchanged, and the examples that came and went by that.

    A pruned photo has no id.
    """

    photo: str | None
    examples: tuple[StaleExample, ...]


def add(
    tx: Transaction,
    action: str,
    concept: str | None,
    verdicts: Verdicts,
    *,
    edited: bool,
    clear: bool = False,
) -> Entry:
    """A new entry, whose verdicts `swap` will put. Nothing is left to redo after it.

    With `clear`, it takes back every correction of the concept.
    """
    follow_renames(tx)
    key = _new_key()
    steps = [{"photo": photo, "verdict": _step(verdict)} for photo, verdict in verdicts.items()]
    [number] = column(
        tx,
        "journal/add",
        key=key,
        action=action,
        about=concept,
        steps=steps,
        edited=edited,
        clear=clear,
    )
    return Entry(number, key, action, concept)


def _new_key() -> str:
    return uuid.uuid4().hex[:12]


def _step(verdict: Verdict | None) -> dict[str, object]:
    return {} if verdict is None else asdict(verdict) | {"held": verdict.holds, "holds": None}


def swap(tx: Transaction, entry: Entry) -> list[Swap]:
    """Exchange the verdicts that the entry holds with those that its photos have."""
    return [
        Swap(photo, tuple(stale_example(concept, vector, one) for one in verdicts if vector))
        for photo, concept, vector, verdicts in run(tx, "journal/swap", number=entry.number)
    ]


def finish(tx: Transaction, entry: Entry, *, undone: bool) -> None:
    """Store an entry as the newest, once it has been made or taken back."""
    run(
        tx,
        "journal/finish",
        number=entry.number,
        key=entry.key,
        undone=undone or None,
        before=pack(entry.before),
        after=pack(entry.after),
    )
    attach(tx)
    trim(tx)


def newest(tx: Transaction, *, undone: bool = False, since: str | None = None) -> list[Entry]:
    """The last change, or all from the last back to the one whose key is `since`."""
    follow_renames(tx)
    return [
        Entry(
            row["number"],
            row["key"] or _new_key(),  # Formats 1 and 2 gave none.
            row["action"],
            row["about"],
            unpack(row["before"]),
            unpack(row["after"]),
            frozenset(row["pixel_ids"]),
        )
        for row in run(tx, "journal/read", undone=undone, key=since)
    ]


def rename(tx: Transaction, old: str, new: str) -> None:
    """Rename a concept's node, annotations and corrections, but not in the changes made so far."""
    run(tx, "journal/detach", name=old)
    run(tx, "knowledge/rename", old=old, new=new)
    follow_renames(tx)


def trim(tx: Transaction) -> None:
    """Drop the changes beyond `UNDO_DEPTH`, and those whose photos have all gone."""
    run(tx, "journal/trim", depth=UNDO_DEPTH)
