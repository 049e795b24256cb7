"""The user's word on photos. It is kept apart from the annotations, which inference rewrites.

A correction points at its concept and also holds its name. So it follows a concept that is
renamed, and waits for one that is deleted.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from petrilens.kb.store.meta import StaleExample
from petrilens.kb.store.transactions import Transaction, column, run


@dataclass(frozen=True)
class Verdict:
    """The user's word on one photo: a concept `holds` or not, in the `box` x0, y0, x1, y1 if any.

    The rest is measured when the word is given, and says what it teaches of other photos: the
    concept's `token` without any examples, the cosine down to which they are in `reach`, and the
    packed `features` of the box. The defaults stand for what formats 1 and 2 did not measure.
    """

    holds: bool
    box: tuple[float, float, float, float] | None = None
    token: float = 0.5
    reach: float = 0.75
    features: bytes | None = None

    @property
    def word(self) -> tuple[bool, tuple[float, float, float, float] | None]:
        """The part that the user said."""
        return self.holds, self.box


type Verdicts = Mapping[str, Verdict | None]
"""For one concept, the verdict on each photo by its id. None takes the user's word back."""


def verdict_of(node: Mapping[str, Any]) -> Verdict:
    """The verdict in a correction's properties."""
    measured = {name: node[name] for name in ("token", "reach", "features") if name in node}
    return Verdict(node["holds"], tuple(node["box"]) if "box" in node else None, **measured)


def stale_example(concept: str, vector: bytes, node: Mapping[str, Any]) -> StaleExample:
    """What says which photos a correction with these properties can move."""
    return StaleExample(concept, bytes(vector).hex(), node.get("reach", Verdict.reach))


def news(tx: Transaction, concept: str, verdicts: Verdicts) -> Verdicts:
    """Those of the verdicts that say something else than is stored."""
    follow_renames(tx)
    rows = run(tx, "corrections/read", concept=concept, ids=list(verdicts))
    said = {photo: verdict_of(node).word for photo, node in rows}
    return {photo: new for photo, new in verdicts.items() if said.get(photo) != (new and new.word)}


def follow_renames(tx: Transaction) -> None:
    """Give each correction and change the name that its concept has now."""
    run(tx, "corrections/follow_renames")


def attach(tx: Transaction) -> None:
    """Join each correction and change that lacks its concept to the one of that name."""
    run(tx, "corrections/attach")


def any_corrections(tx: Transaction) -> bool:
    """Whether the library holds any correction."""
    return bool(run(tx, "corrections/any"))


def inherit(tx: Transaction, ids: Sequence[str]) -> None:
    """Give new photos the corrections, and their undo, of those with the same image data."""
    run(tx, "corrections/inherit", ids=ids)
    run(tx, "journal/inherit", ids=ids)


def count_corrections(tx: Transaction, *, pruned: bool = True) -> dict[str, int]:
    """How many corrections name each concept, whether or not it still exists.

    Without `pruned`, those of pruned photos are left out.
    """
    return {
        row["concept"]: row["corrections"] for row in run(tx, "corrections/count", pruned=pruned)
    }


def corrected_concepts(tx: Transaction, ids: Sequence[str]) -> list[str]:
    """The concepts that the user confirmed or rejected on any of the photos."""
    return sorted(set(column(tx, "corrections/on_photos", ids=ids)))


def examples_among(tx: Transaction, ids: Sequence[str]) -> list[StaleExample]:
    """The examples that these photos are."""
    return [stale_example(*row) for row in run(tx, "corrections/on_photos", ids=ids) if row[1]]


def read_examples(tx: Transaction) -> dict[str, list[tuple[bytes, Verdict]]]:
    """The corrected photos' vectors with their verdicts, by concept. Each image counts once."""
    found: dict[str, dict[str, tuple[bytes, Verdict]]] = {}
    for concept, node, pixel_id, vector in run(tx, "corrections/examples"):
        found.setdefault(concept, {}).setdefault(pixel_id, (bytes(vector), verdict_of(node)))
    return {concept: list(examples.values()) for concept, examples in found.items()}
