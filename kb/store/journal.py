"""What `undo` needs to take the user's changes back, newest first."""

from dataclasses import dataclass, field

from petrilens.kb.knowledge import Knowledge
from petrilens.kb.store import pruned
from petrilens.kb.store.corrections import Verdicts, attach, follow_renames
from petrilens.kb.store.knowledge.packing import pack, unpack
from petrilens.kb.store.transactions import Transaction, run

UNDO_DEPTH = 100


@dataclass(frozen=True)
class Entry:
    """One change: the items that it replaced and put, and the verdicts that it overrode.

    It names no path, and is joined to its photos, so that it loses a photo that is forgotten.
    """

    action: str
    concept: str | None = None
    before: Knowledge = field(default_factory=Knowledge)
    after: Knowledge = field(default_factory=Knowledge)
    verdicts: Verdicts = field(default_factory=dict)


def record(tx: Transaction, entry: Entry) -> None:
    """Add a change to the journal."""
    run(
        tx,
        "journal/add",
        action=entry.action,
        about=entry.concept,
        before=pack(entry.before),
        after=pack(entry.after),
        corrections=[{"photo": photo, "held": held} for photo, held in entry.verdicts.items()],
    )
    attach(tx)
    trim(tx)


def is_last(tx: Transaction, entry: Entry) -> bool:
    """Whether the newest change is the same action on the same concept."""
    return [tuple(row) for row in run(tx, "journal/last")] == [(entry.action, entry.concept)]


def trim(tx: Transaction) -> None:
    """Drop the changes beyond `UNDO_DEPTH`, and those whose photos have all gone."""
    run(tx, "journal/trim", depth=UNDO_DEPTH)


def pop(tx: Transaction) -> Entry | None:
    """Remove the last change from the journal, and return it."""
    follow_renames(tx)
    pruned.undo_last_change(tx)
    attach(tx)
    for action, about, before, after, corrections in run(tx, "journal/pop"):
        return Entry(action, about, unpack(before), unpack(after), dict(corrections))
    return None
