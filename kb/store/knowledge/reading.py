"""The knowledge as the graph has it now, hand edits included."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any, get_args

from petrilens.kb.knowledge import (
    USER,
    Concept,
    Contradiction,
    Item,
    Kind,
    Knowledge,
    Relation,
    Training,
    Value,
)
from petrilens.kb.store.knowledge.rules import read_rules
from petrilens.kb.store.transactions import Transaction, column, run

CONTRADICTS = "contradicts"

_KINDS_WITH_LOOKS = ("image", "scene", "derived")

type Properties = Mapping[str, Any]


def pull(tx: Transaction) -> Knowledge:
    """All the knowledge in the graph."""
    concepts = [_concept(node) for node in column(tx, "knowledge/concepts")]
    items: list[Item] = [*concepts]
    items += map(_value, column(tx, "knowledge/values"))
    items += map(_training, column(tx, "knowledge/trainings"))
    items += (item for _, item in arcs(tx, {concept.name for concept in concepts}) if item)
    return Knowledge(items)


def concept_kinds(tx: Transaction, names: Collection[str]) -> dict[str, str]:
    """The kinds of those of the names that are concepts, without pulling everything."""
    concepts = map(_concept, column(tx, "knowledge/named_concepts", names=list(names)))
    return {concept.name: concept.kind for concept in concepts}


def arcs(tx: Transaction, concepts: Collection[str]) -> Iterator[tuple[str, Item | None]]:
    """Each relationship that states something, by element id. None is a broken rule."""
    for element, subject, relation, other, truth, origin in run(tx, "knowledge/relations"):
        if relation == CONTRADICTS:
            yield element, Contradiction((subject, other), origin or USER)
        else:
            yield element, Relation(subject, relation, other, _number(truth, 1.0), origin or USER)
    yield from read_rules(tx, concepts)


def _concept(node: Properties) -> Concept:
    """The concept of a node.

    One made by hand with only a name is an image class that looks like its name.
    """
    name = node["name"]
    typed: Any = str(node.get("kind")).strip().lower()
    kind: Kind = typed if typed in get_args(Kind) else "image"
    by_name = "looks" not in node and "origin" not in node and kind in _KINDS_WITH_LOOKS
    looks = (name,) if by_name else _texts(node.get("looks"))
    return Concept(name, kind, _texts(node.get("synonyms")), looks, _origin(node))


def _value(node: Properties) -> Value:
    return Value(
        node["name"],
        str(node.get("descriptor", "")),
        _origin(node),
        _number(node.get("centre"), 0.0),
        _number(node.get("spread"), 1.0),
        _number(node.get("weight"), 1.0),
        bytes(node.get("vector", b"")),
    )


def _training(node: Properties) -> Training:
    calibration = zip(node.get("calibration_names", ()), node.get("calibration", ()), strict=False)
    return Training(
        node["dataset"],
        node.get("setting", "default"),
        node.get("photos", 0),
        node.get("model", ""),
        tuple(calibration),
        bytes(node.get("arrays", b"")),
    )


def _origin(node: Properties) -> str:
    return str(node.get("origin") or USER)


def _number(value: object, default: float) -> float:
    return float(value) if isinstance(value, int | float) else default


def _texts(value: object) -> tuple[str, ...]:
    """A list of strings, or one string typed without its brackets."""
    values = value if isinstance(value, list) else [value]
    return tuple(text for text in values if isinstance(text, str) and text.strip())
