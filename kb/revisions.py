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
    Knowledge,
    Relation,
    Rule,
)
from petrilens.kb.names import named_concepts


def closed(knowledge: Knowledge) -> Knowledge:
    """Without the statements about concepts that are not there, which a graph cannot hold."""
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


def _merge_item(base: Item | None, update: Item | None, ours: Item | None) -> Item | None:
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
    """Without what one training set brought, except the concepts that something else needs."""
    rest = [item for item in knowledge if item.origin != origin]
    needed = {name for item in rest for name in named_concepts(item)}.union(corrected)
    kept = [concept for name, concept in knowledge.concepts.items() if name in needed]
    return closed(Knowledge([*rest, *kept]))


def hand_over(knowledge: Knowledge, origin: str) -> Knowledge:
    """The concepts that an unloaded set left pass to another set that uses them, or to the user."""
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
    """With a training set's items. A concept that is there already stays as it is."""
    return closed(Knowledge([*knowledge, *items, *knowledge.concepts.values()]))


def reverted(knowledge: Knowledge, before: Knowledge, after: Knowledge) -> Knowledge:
    """With one change taken back. A concept stays if a training set has come to use it."""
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
    """With every truth in 0..1. `kb check` reports the others; the net must not fire them."""
    return knowledge.plus(
        replace(item, truth=1.0 if item.truth > 1 else 0.0)
        for item in knowledge
        if isinstance(item, Relation | Rule) and not 0 <= item.truth <= 1
    )
