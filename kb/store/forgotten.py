"""What keeps forgotten photos out of the library. It holds hashes only, and no path or id."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable

from petrilens.kb.store.transactions import Transaction, run


def _hash(text: str) -> str:
    return hashlib.sha256(f"forgotten:{text}".encode()).hexdigest()[:32]


def remember(tx: Transaction, named: str, marks: Iterable[str]) -> None:
    """Keep out whatever has one of `marks`, be it a path or an id. The user named `named`."""
    run(tx, "forgotten/add", named=_hash(named), marks=sorted(set(map(_hash, marks))))


def lift(tx: Transaction, named: Iterable[str]) -> None:
    """Take back each `forget` that was given one of these paths."""
    run(tx, "forgotten/lift", named=list(map(_hash, named)))


class Forgotten:
    """All the marks, as read at one moment."""

    def __init__(self, tx: Transaction) -> None:
        self._named: defaultdict[str, set[str]] = defaultdict(set)
        for named, marks in run(tx, "forgotten/read"):
            for mark in marks:
                self._named[mark].add(named)

    def __bool__(self) -> bool:
        return bool(self._named)

    def bars(self, marks: Iterable[str], unless_named: Iterable[str] = ()) -> bool:
        """Whether any mark was forgotten, other than by naming one of `unless_named`."""
        named = {name for mark in marks for name in self._named.get(_hash(mark), ())}
        return bool(named and named.difference(map(_hash, unless_named)))
