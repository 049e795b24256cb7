"""The user's word on photos. It is kept apart from the annotations, which inference rewrites.

A correction points at its concept and also holds its name. So it follows a concept that is
renamed, and waits for one that is deleted.
"""

from collections.abc import Mapping, Sequence

from petrilens.kb.store.transactions import Transaction, column, run

type Verdicts = Mapping[str, bool | None]
"""For one concept, each photo's id: confirmed (True), rejected (False) or neither (None)."""


def put_corrections(tx: Transaction, concept: str, verdicts: Verdicts) -> Verdicts:
    """Store the verdicts, and return the earlier ones of the photos where they differ."""
    follow_renames(tx)
    rows = [{"photo": photo, "holds": holds} for photo, holds in verdicts.items()]
    earlier = run(tx, "corrections/put", concept=concept, rows=rows)
    attach(tx)
    return {photo: held for photo, held in earlier if held != verdicts[photo]}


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
    return column(tx, "corrections/on_photos", ids=ids)


def example_vectors(tx: Transaction) -> dict[tuple[str, bool], tuple[bytes, ...]]:
    """The corrected photos' vectors by concept and verdict; each image counts once."""
    found: dict[tuple[str, bool], dict[str, bytes]] = {}
    for concept, holds, pixel_id, vector in run(tx, "corrections/examples"):
        found.setdefault((concept, holds), {}).setdefault(pixel_id, bytes(vector))
    return {key: tuple(vectors.values()) for key, vectors in found.items()}
