"""Writing what inference concluded, as the difference from what is stored."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from petrilens.cypher import statement
from petrilens.kb.server.connection import Graph
from petrilens.kb.store.meta import ConflictError
from petrilens.kb.store.photos import StoredAnnotation, StoredObject, StoredPhoto, StoredRegion
from petrilens.kb.store.transactions import Transaction, run_rows

TOLERANCE = 1e-5
"""Truths this near are the same: float32 sums vary that much with the size of a batch."""


class Conclusion(NamedTuple):
    """All that inference writes of one photo."""

    annotations: Sequence[StoredAnnotation]
    regions: Sequence[StoredRegion]
    objects: Sequence[StoredObject]


@dataclass(frozen=True)
class Rewrite:
    """What must change on one photo. `regions` and `objects` are None where they stay.

    Regions that are not `redrawn` keep their nodes, and get only another class or truth.
    """

    photo: str
    stamp: int
    delete: list[str]
    update: list[StoredAnnotation]
    create: list[StoredAnnotation]
    regions: Sequence[StoredRegion] | None
    redrawn: bool
    objects: Sequence[StoredObject] | None

    def __bool__(self) -> bool:
        replaced = self.regions is not None or self.objects is not None
        return bool(self.delete or self.update or self.create or replaced)


def rewrite(photo: StoredPhoto, conclusion: Conclusion, tolerance: float = TOLERANCE) -> Rewrite:
    """The difference between a photo's stored annotations and its new ones.

    An annotation that hand edits doubled or cut from its concept is written anew.
    """
    annotations, regions, objects = conclusion

    def near(old: object, new: object) -> bool:
        if isinstance(old, float) and isinstance(new, float):
            return abs(old - new) <= tolerance
        return old == new

    def differs(old: Sequence[object], new: Sequence[object]) -> bool:
        """Both start with a name and a truth."""
        return old[0] != new[0] or old[2:] != new[2:] or not near(old[1], new[1])

    def differ(old: Sequence[Sequence[object]], new: Sequence[Sequence[object]]) -> bool:
        return len(old) != len(new) or any(map(differs, old, new, strict=True))

    counts = Counter(old.concept for old in photo.annotations)
    wanted = {new.concept for new in annotations}
    kept = {
        old.concept: old
        for old in photo.annotations
        if old.concept in wanted and old.links == 1 and counts[old.concept] == 1
    }
    redrawn = [old.mask for old in photo.regions] != [new.mask for new in regions]
    relabelled = differ([old[:2] for old in photo.regions], [new[:2] for new in regions])
    return Rewrite(
        photo.id,
        photo.stamp,
        delete=[concept for concept in counts if concept not in kept],
        update=[new for new in annotations if differs(kept.get(new.concept, new), new)],
        create=[new for new in annotations if new.concept not in kept],
        regions=regions if redrawn or relabelled else None,
        redrawn=redrawn,
        objects=objects if differ(photo.objects, objects) else None,
    )


def write(tx: Transaction, rewrites: Sequence[Rewrite]) -> None:
    """Write the differences.

    Under the lock. Raises `ConflictError` if one of the photos was written since it was read.
    """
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
    labelled = [
        {"id": one.photo, "regions": [[new.label, new.truth] for new in one.regions]}
        for one in rewrites
        if one.regions and not one.redrawn
    ]
    redrawn = [
        {"id": one.photo, "regions": list(map(list, one.regions or ()))}
        for one in rewrites
        if one.redrawn
    ]
    found = [
        {"id": one.photo, "objects": list(map(list, one.objects))}
        for one in rewrites
        if one.objects is not None
    ]
    run_rows(tx, "annotations/delete", deleted)
    run_rows(tx, "annotations/update", updated)
    run_rows(tx, "annotations/create", created)
    run_rows(tx, "annotations/label_regions", labelled)
    run_rows(tx, "annotations/replace_regions", redrawn)
    run_rows(tx, "annotations/replace_objects", found)


def _values(new: StoredAnnotation) -> dict[str, object]:
    return {name: getattr(new, name) for name in ("truth", "source", "region", "extent", "counts")}


def holders(graph: Graph, concepts: Collection[str], min_truth: float = 0.0) -> set[str]:
    """The photos that have an annotation of any of the concepts, from `min_truth` up."""
    rows = graph.read(statement("annotations/holders"), concepts=[*concepts], min_truth=min_truth)
    return set(rows[0]["ids"])


def photo_counts(graph: Graph, min_truth: float) -> dict[str, int]:
    """How many photos have each concept, from `min_truth` up."""
    rows = graph.read(statement("knowledge/photo_counts"), min_truth=min_truth)
    return {row["concept"]: row["photos"] for row in rows}
