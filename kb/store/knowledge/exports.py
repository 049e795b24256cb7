"""The states of the knowledge that were exported, against which an import finds a file's edits."""

import hashlib

from petrilens.kb.knowledge import Knowledge
from petrilens.kb.store import meta
from petrilens.kb.store.knowledge.packing import pack, unpack
from petrilens.kb.store.transactions import Transaction, column, run

KEPT = 50


def key_of(content: bytes) -> str:
    """A short name for some content."""
    return hashlib.sha256(content).hexdigest()[:16]


def put_state(tx: Transaction, key: str, knowledge: Knowledge) -> None:
    """Remember a state, and drop the oldest beyond `KEPT`."""
    meta.lock(tx)
    run(tx, "knowledge/put_exported", key=key, items=pack(knowledge), kept=KEPT)


def read_state(tx: Transaction, key: str) -> Knowledge | None:
    """The state that was put under a key, if it is still there."""
    return next(map(unpack, column(tx, "knowledge/exported", key=key)), None)
