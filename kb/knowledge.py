"""What petrilens knows, as plain values. Each item is one node or relationship of the graph."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from petrilens.cypher.filters import Names
from petrilens.cypher.tree import Has, Query, concepts_in

BUILT_IN = "built-in"
USER = "user"
TRAINING_PREFIX = "training:"

Kind = Literal["image", "generalization", "derived", "scene", "instance", "attribute"]
"""An `attribute` (fly, feathers) is only the object of a property and is never annotated."""

HIERARCHY = ("is_a", "is_part_of")
SPATIAL = ("is_on", "on_top", "on_bottom", "is_above", "is_below")
PROPERTIES = ("can", "cannot", "has", "lacks")
OPPOSITES = (("can", "cannot"), ("has", "lacks"))
"""The pairs of relations in Con."""

type Key = tuple[str, ...]


def training_origin(name: str) -> str:
    """The origin of everything learnt from the training set `name`."""
    return TRAINING_PREFIX + name


def _scope(origin: str) -> str:
    """The part of a relation's key that comes from its origin.

    Training sets keep their statistics apart, while the user's relation replaces the built-in one.
    """
    return origin if origin.startswith(TRAINING_PREFIX) else ""


@dataclass(frozen=True)
class Concept:
    """A class or an instance: one place of the net.

    `looks` are the prompts whose vectors are its appearance prototypes. An `image` class is looked
    for in regions, a `scene` or `derived` class in the whole photo. With no looks, a concept is
    reached only by firing, by training or by examples.
    """

    name: str
    kind: Kind = "image"
    synonyms: tuple[str, ...] = ()
    looks: tuple[str, ...] = ()
    origin: str = BUILT_IN

    @property
    def key(self) -> Key:
        return ("concept", self.name)


@dataclass(frozen=True)
class Relation:
    """A transition with one input, as a sentence: lion `is_a` wild cat, sky `has_y` a value.

    The object of `has_<descriptor>` names a `Value`; every other object names a `Concept`.
    """

    subject: str
    relation: str
    object: str
    truth: float = 1.0
    origin: str = BUILT_IN

    @property
    def key(self) -> Key:
        return ("relation", self.subject, self.relation, self.object, _scope(self.origin))


@dataclass(frozen=True)
class Rule:
    """A transition that needs all of its inputs, which are kept sorted.

    `inputs` are concepts, and `conditions` any other queries: counts, absences and relations.
    With `look`, the whole photo's similarity to the output's `looks` is one more input. A scene
    that has looks and no such rule is inferred from that similarity alone.
    """

    inputs: tuple[str, ...]
    output: str
    truth: float = 1.0
    look: bool = False
    origin: str = BUILT_IN
    conditions: tuple[Query, ...] = ()

    def __post_init__(self) -> None:
        plain = {one.concept for one in self.conditions if isinstance(one, Has)}
        others = {one for one in self.conditions if not isinstance(one, Has)}
        object.__setattr__(self, "inputs", tuple(sorted(plain.union(self.inputs))))
        object.__setattr__(self, "conditions", tuple(sorted(others, key=repr)))

    @property
    def key(self) -> Key:
        look = "look" if self.look else ""
        return ("rule", self.output, look, *self.inputs, *map(repr, self.conditions))

    @property
    def concepts(self) -> tuple[str, ...]:
        """All the concepts that it reads."""
        return (*self.inputs, *(name for one in self.conditions for name in concepts_in(one)))

    @property
    def query(self) -> Query | None:
        """The one query whose truth it passes on unchanged, if it is such a rule."""
        inputs = [*map(Has, self.inputs), *self.conditions]
        return inputs[0] if len(inputs) == 1 and self.truth == 1 and not self.look else None

    def spelt_inputs(self, names: Names | None = None) -> list[str]:
        """Each input and condition as text. With `names`, it reads back as just that."""
        from petrilens.cypher.language.spelling import spell
        from petrilens.cypher.language.vocabulary import Vocabulary

        vocabulary = Vocabulary(names) if names else None
        return [*self.inputs, *(spell(one, vocabulary) for one in self.conditions)]


@dataclass(frozen=True)
class Contradiction:
    """Two concepts that cannot both hold for one photo: a pair in Con, kept sorted."""

    concepts: tuple[str, str]
    origin: str = BUILT_IN

    def __post_init__(self) -> None:
        object.__setattr__(self, "concepts", tuple(sorted(self.concepts)))

    @property
    def key(self) -> Key:
        return ("contradiction", *self.concepts)


@dataclass(frozen=True)
class Value:
    """A learnt value of a descriptor: one level of it, or an appearance prototype.

    A level has a `centre`, a `spread` and a `weight`; a prototype has a `vector`. The name is
    unique across training sets.
    """

    name: str
    descriptor: str
    origin: str
    centre: float = 0.0
    spread: float = 1.0
    weight: float = 1.0
    vector: bytes = field(default=b"", repr=False)

    @property
    def key(self) -> Key:
        return ("value", self.name)


@dataclass(frozen=True)
class Training:
    """One training set, with what it learnt that belongs to no single class.

    `calibration` holds named numbers, and `arrays` an `.npz` archive.
    """

    name: str
    setting: Literal["default", "classic"]
    photos: int
    model: str = ""
    calibration: tuple[tuple[str, float], ...] = ()
    arrays: bytes = field(default=b"", repr=False)

    @property
    def origin(self) -> str:
        return training_origin(self.name)

    @property
    def key(self) -> Key:
        return ("training", self.name)


type Item = Concept | Relation | Rule | Contradiction | Value | Training


class Knowledge:
    """An immutable set of items. Of two with the same key, the later one counts."""

    def __init__(self, items: Iterable[Item] = ()) -> None:
        self.items: Mapping[Key, Item] = {item.key: item for item in items}

    def __iter__(self) -> Iterator[Item]:
        return iter(self.items.values())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Knowledge) and self.items == other.items

    def of[T: Item](self, kind: type[T]) -> list[T]:
        """The items of one type, in the order of their keys."""
        return sorted((item for item in self if isinstance(item, kind)), key=lambda item: item.key)

    @cached_property
    def concepts(self) -> Mapping[str, Concept]:
        """Each concept under its name, in alphabetical order."""
        return {concept.name: concept for concept in self.of(Concept)}

    def relations(self, *names: str) -> list[Relation]:
        """The statements of the named relations."""
        return [item for item in self.of(Relation) if item.relation in names]

    def plus(self, items: Iterable[Item]) -> Knowledge:
        """A new `Knowledge` with these items too. They replace any that have their keys."""
        return Knowledge([*self, *items])
