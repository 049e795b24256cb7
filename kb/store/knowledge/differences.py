"""Writing a change of the knowledge as the difference that it makes."""

from dataclasses import asdict

from petrilens.kb.knowledge import (
    Concept,
    Contradiction,
    Key,
    Knowledge,
    Relation,
    Rule,
    Training,
    Value,
)
from petrilens.kb.store.corrections import attach, follow_renames
from petrilens.kb.store.knowledge.reading import CONTRADICTS, arcs
from petrilens.kb.store.knowledge.rules import create_rules
from petrilens.kb.store.transactions import Transaction, run, run_rows


def difference(first: Knowledge, second: Knowledge) -> Knowledge:
    """The items of `first` that `second` lacks, or has in another form."""
    return Knowledge(item for key, item in first.items.items() if second.items.get(key) != item)


def apply(tx: Transaction, old: Knowledge, new: Knowledge) -> None:
    """Make the graph hold `new`. `old` was pulled in this transaction, under the lock."""
    before, after = difference(old, new), difference(new, old)
    follow_renames(tx)
    _delete_arcs(tx, old, set(before.items))
    gone = Knowledge(item for item in before if item.key not in new.items)
    places = [*gone.concepts, *(value.name for value in gone.of(Value))]
    run(tx, "knowledge/delete_places", names=places)
    run(tx, "knowledge/delete_trainings", names=[training.name for training in gone.of(Training)])

    run_rows(tx, "knowledge/put_concepts", [asdict(concept) for concept in after.of(Concept)])
    run_rows(tx, "knowledge/put_values", [_value(value) for value in after.of(Value)])
    run_rows(tx, "knowledge/put_trainings", [_training(item) for item in after.of(Training)])
    relations = [{**asdict(item), "truth": float(item.truth)} for item in after.of(Relation)]
    relations += map(_contradiction, after.of(Contradiction))
    run_rows(tx, "knowledge/create_relations", relations)
    create_rules(tx, after.of(Rule))
    attach(tx)


def _delete_arcs(tx: Transaction, old: Knowledge, keys: set[Key]) -> None:
    """Delete the relationships that the new knowledge lacks.

    A broken rule goes too: it would come alive, an input short, if that concept came back.
    """
    elements = [
        element for element, item in arcs(tx, old.concepts) if item is None or item.key in keys
    ]
    run(tx, "knowledge/delete_arcs", elements=elements)


def _contradiction(item: Contradiction) -> dict[str, object]:
    first, second = item.concepts
    return {"subject": first, "relation": CONTRADICTS, "object": second, "origin": item.origin}


def _value(value: Value) -> dict[str, object]:
    return {
        "name": value.name,
        "descriptor": value.descriptor,
        "origin": value.origin,
        "centre": float(value.centre),
        "spread": float(value.spread),
        "weight": float(value.weight),
        "vector": value.vector or None,
    }


def _training(training: Training) -> dict[str, object]:
    return {
        "dataset": training.name,
        "setting": training.setting,
        "photos": training.photos,
        "model": training.model,
        "origin": training.origin,
        "calibration_names": [name for name, _ in training.calibration],
        "calibration": [float(number) for _, number in training.calibration],
        "arrays": training.arrays,
    }
