"""Changes to the knowledge as a whole: a built-in update, and a training set coming or going."""

from collections.abc import Collection, Iterable
from dataclasses import fields, replace
from typing import Any

from petrilens.kb.knowledge import (
    BUILT_IN,
    TRAINING_PREFIX,
    USER,
    Concept,
    Item,
    Key,
    Knowledge,
    Relation,
    Rule,
)
from petrilens.kb.names import named_concepts


def closed(knowledge: Knowledge) -> Knowledge:
    """The knowledge without statements about absent concepts, which a graph cannot hold."""
    names = set(knowledge.concepts)
    return Knowledge(item for item in knowledge if names.issuperset(named_concepts(item)))


def merge_builtin(
    base: Knowledge, update: Knowledge, ours: Knowledge, corrected: Collection[str] = ()
) -> Knowledge:
    """`ours` with the changes from `base` to `update`, except where the user changed the same.

    A concept that the update drops stays if the user relies on it: in knowledge of their own, in
    a training set, or in a correction.
    """
    merged = dict(ours.items)
    for key in {**base.items, **update.items}:
        item = _merge_item(base.items.get(key), update.items.get(key), ours.items.get(key))
        if item is None:
            merged.pop(key, None)
        else:
            merged[key] = item
    needed = {
        name
        for key, item in merged.items()
        if item != update.items.get(key)
        for name in named_concepts(item)
    }.union(corrected)
    for name in needed.intersection(ours.concepts):
        merged.setdefault(ours.concepts[name].key, replace(ours.concepts[name], origin=USER))
    return closed(Knowledge(merged.values()))


def with_edits(current: Knowledge, base: Knowledge, edited: Knowledge) -> Knowledge:
    """`current` with the changes from `base` to `edited`, which win where both changed."""
    merged: dict[Key, Item | None] = dict(current.items)
    for key in {**base.items, **edited.items}:
        merged[key] = _merge_item(base.items.get(key), merged.get(key), edited.items.get(key))
    return closed(Knowledge(filter(None, merged.values())))


def _merge_item(base: Item | None, update: Item | None, ours: Item | None) -> Item | None:
    """The three-way merge of one item, field by field. None stands for an absent one."""
    if ours == base:
        return update
    if ours is None or update is None:
        return ours
    if base is None:
        return update if ours.origin.startswith(TRAINING_PREFIX) else ours
    untouched: dict[str, Any] = {
        field.name: getattr(update, field.name)
        for field in fields(ours)
        if getattr(ours, field.name) == getattr(base, field.name)
    }
    return replace(ours, **untouched)


def without_training(
    knowledge: Knowledge, origin: str, corrected: Collection[str] = ()
) -> Knowledge:
    """The knowledge less one training set's items, but for concepts that something else needs."""
    rest = [item for item in knowledge if item.origin != origin]
    needed = {name for item in rest for name in named_concepts(item)}.union(corrected)
    kept = [concept for name, concept in knowledge.concepts.items() if name in needed]
    return closed(Knowledge([*rest, *kept]))


def hand_over(knowledge: Knowledge, origin: str) -> Knowledge:
    """The knowledge with an unloaded set's concepts given to a set that uses them, or the user."""
    heirs = {
        name: item.origin
        for item in knowledge.of(Relation)
        if item.origin not in (BUILT_IN, USER)
        for name in named_concepts(item)
    }
    return knowledge.plus(
        replace(concept, origin=heirs.get(name, USER))
        for name, concept in knowledge.concepts.items()
        if concept.origin == origin
    )


def with_training(knowledge: Knowledge, items: Iterable[Item]) -> Knowledge:
    """The knowledge with a training set's items. A concept that is there stays as it is."""
    return closed(Knowledge([*knowledge, *items, *knowledge.concepts.values()]))


def reverted(knowledge: Knowledge, before: Knowledge, after: Knowledge) -> Knowledge:
    """The knowledge with one change taken back. A concept that a training set now uses stays."""
    trained = {
        name
        for item in knowledge
        if item.origin.startswith(TRAINING_PREFIX)
        for name in named_concepts(item)
    }
    kept = (
        item
        for key, item in knowledge.items.items()
        if key not in after.items or (isinstance(item, Concept) and item.name in trained)
    )
    return closed(Knowledge([*kept, *before]))


def in_range(knowledge: Knowledge) -> Knowledge:
    """The knowledge with every truth clipped to 0..1.

    `kb check` reports the others; the net must not fire them.
    """
    return knowledge.plus(
        replace(item, truth=1.0 if item.truth > 1 else 0.0)
        for item in knowledge
        if isinstance(item, Relation | Rule) and not 0 <= item.truth <= 1
    )
