"""Writing what inference concluded, as the difference from what is stored."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from petrilens.cypher import statement
from petrilens.kb.server.connection import Graph
from petrilens.kb.store.meta import ConflictError
from petrilens.kb.store.photos import StoredAnnotation, StoredPhoto
from petrilens.kb.store.transactions import Transaction, run_rows

TOLERANCE = 1e-5
"""Truths this near are the same: float32 sums vary that much with the size of a batch."""

type RegionClasses = Sequence[tuple[str | None, float | None]]


@dataclass(frozen=True)
class Rewrite:
    """What must change on one photo. `regions` is None where their classes stay."""

    photo: str
    stamp: int
    delete: list[str]
    update: list[StoredAnnotation]
    create: list[StoredAnnotation]
    regions: RegionClasses | None

    def __bool__(self) -> bool:
        return bool(self.delete or self.update or self.create or self.regions)


def rewrite(
    photo: StoredPhoto,
    annotations: Sequence[StoredAnnotation],
    regions: RegionClasses,
    tolerance: float = TOLERANCE,
) -> Rewrite:
    """An annotation that hand edits doubled or cut from its concept is written anew."""

    def near(old: object, new: float | None) -> bool:
        if isinstance(old, float) and new is not None:
            return abs(old - new) <= tolerance
        return old == new

    def differs(old: StoredAnnotation, new: StoredAnnotation) -> bool:
        return old[2:] != new[2:] or not near(old.truth, new.truth)

    counts = Counter(old.concept for old in photo.annotations)
    wanted = {new.concept for new in annotations}
    kept = {
        old.concept: old
        for old in photo.annotations
        if old.concept in wanted and old.links == 1 and counts[old.concept] == 1
    }
    regions = [*regions, *[(None, None)] * (len(photo.regions) - len(regions))]
    same_regions = all(
        old[0] == new[0] and near(old[1], new[1])
        for old, new in zip(photo.regions, regions, strict=False)
    )
    return Rewrite(
        photo.id,
        photo.stamp,
        delete=[concept for concept in counts if concept not in kept],
        update=[new for new in annotations if differs(kept.get(new.concept, new), new)],
        create=[new for new in annotations if new.concept not in kept],
        regions=None if same_regions else regions,
    )


def write(tx: Transaction, rewrites: Sequence[Rewrite]) -> None:
    """Under the lock. Raises `ConflictError` if one of the photos was written since it was read."""
    stamps = [{"id": one.photo, "stamp": one.stamp} for one in rewrites]
    if len(run_rows(tx, "annotations/stamp", stamps)) < len(stamps):
        raise ConflictError
    deleted = [{"id": one.photo, "concepts": one.delete} for one in rewrites if one.delete]
    updated = [
        {"id": one.photo, "annotations": {new.concept: _values(new) for new in one.update}}
        for one in rewrites
        if one.update
    ]
    created = [
        {"id": one.photo, "annotations": list(map(list, one.create))}
        for one in rewrites
        if one.create
    ]
    labelled = [{"id": one.photo, "regions": one.regions} for one in rewrites if one.regions]
    run_rows(tx, "annotations/delete", deleted)
    run_rows(tx, "annotations/update", updated)
    run_rows(tx, "annotations/create", created)
    run_rows(tx, "annotations/label_regions", labelled)


def _values(new: StoredAnnotation) -> dict[str, object]:
    return {"truth": new.truth, "source": new.source, "region": new.region, "extent": new.extent}


def holders(graph: Graph, concepts: Collection[str]) -> set[str]:
    """The photos that have an annotation of any of the concepts, however weak."""
    return {row[0] for row in graph.stream(statement("annotations/holders"), concepts=[*concepts])}


def photo_counts(graph: Graph, min_truth: float) -> dict[str, int]:
    rows = graph.read(statement("knowledge/photo_counts"), min_truth=min_truth)
    return {row["concept"]: row["photos"] for row in rows}
