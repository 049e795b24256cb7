"""Applies knowledge files to the knowledge that is already there."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from petrilens.cypher.language.parser import QuerySyntaxError, parse
from petrilens.cypher.language.vocabulary import Vocabulary
from petrilens.cypher.tree import Has, Query, at_least
from petrilens.kb.knowledge import (
    BUILT_IN,
    PROPERTIES,
    TRAINING_PREFIX,
    Concept,
    Contradiction,
    Item,
    Key,
    Kind,
    Knowledge,
    Relation,
    Rule,
)
from petrilens.kb.names import Lexicon, named_concepts, normalise
from petrilens.loader.ontology.entries import RELATIONS, Entry, Ontology, Word
from petrilens.loader.ontology.yaml_tree import Node

Written = Concept | Relation | Rule | Contradiction


@dataclass(frozen=True)
class Merged:
    """The new knowledge, and where in the files each of their items is written."""

    knowledge: Knowledge
    nodes: Mapping[Key, Node]


def default_looks(name: str, kind: Kind) -> tuple[str, ...]:
    """The prompts of a concept that a file gives none: its name, or nothing.

    An instance's name says nothing of how it looks, and a generalization has no one appearance.
    """
    return (name,) if kind in ("image", "scene", "derived") else ()


def is_editable(item: Item) -> bool:
    """Whether a file may change `item`. What training learnt is training's alone."""
    if isinstance(item, Relation) and item.relation not in RELATIONS:
        return False
    return isinstance(item, Written) and not item.origin.startswith(TRAINING_PREFIX)


def merge(
    files: Sequence[Ontology], base: Knowledge, origin: str, kept: Collection[Key] = ()
) -> Merged:
    """`base` with `files` applied. Only the items that they add or change get `origin`.

    The items `kept` stay even though a complete file lacks them.
    """
    return _Merger(files, base, origin, kept).merged()


class _Merger:
    def __init__(
        self, files: Sequence[Ontology], base: Knowledge, origin: str, kept: Collection[Key]
    ) -> None:
        self._files, self._base, self._origin, self._kept = files, base, origin, kept
        self._complete = any(file.complete for file in files)
        self._known = Lexicon(base.concepts.values())
        self._entries = self._named_entries()
        self._written: dict[Key, Written] = {}
        self._nodes: dict[Key, Node] = {}
        self._attributes: dict[str, str] = {}
        for name, entry in self._entries.items():
            self._write(self._concept(name, entry), entry.name.node)
        defined = [item for item in self._written.values() if isinstance(item, Concept)]
        self._removed = self._removed_concepts(defined)
        others = [
            concept
            for name, concept in base.concepts.items()
            if name not in self._entries and (name in self._removed or self._stays(concept))
        ]
        self._lexicon = Lexicon([*defined, *others])

    def merged(self) -> Merged:
        for name, entry in self._entries.items():
            self._write_statements(name, entry)
        for file in self._files:
            for pair in file.contradictions:
                self._write(self._contradiction(pair), pair[0].node)
        kept = [item for item in self._base if self._stays(item)]
        whole = Knowledge([*kept, *map(self._with_origin, self._written.values())])
        gone = self._removed | (self._base.concepts.keys() - whole.concepts.keys())
        dropped = set(self._removed_contradictions(whole))
        left = (i for i in whole if i.key not in dropped and gone.isdisjoint(named_concepts(i)))
        return Merged(Knowledge(left), self._nodes)

    def _named_entries(self) -> dict[str, Entry]:
        """Each entry under the name of its concept, as the knowledge spells it if it has it."""
        entries: dict[str, Entry] = {}
        new_names: dict[str, str] = {}
        for entry in (entry for file in self._files for entry in file.entries):
            name = self._known.find(entry.name.text)
            # An entry under a mere synonym is a new concept, which the check will find ambiguous.
            if name is None or not Lexicon([Concept(name)]).find(entry.name.text):
                name = new_names.setdefault(normalise(entry.name.text), entry.name.text)
            if name in entries:
                first = entries[name].name.node
                where = f"{first.source}, line {first.line}"
                raise entry.name.node.error(f"{name!r} has an entry already ({where}); join them")
            entries[name] = entry
        return entries

    def _concept(self, name: str, entry: Entry) -> Concept:
        old = self._base.concepts.get(name)
        if old is None or old.kind == "attribute" or self._complete or entry.replace:
            old = Concept(name, "image", looks=(name,))
        kind = entry.kind or old.kind
        looks = (
            default_looks(name, kind) if old.looks == default_looks(name, old.kind) else old.looks
        )
        synonyms = tuple(dict.fromkeys((*old.synonyms, *entry.synonyms)))
        return Concept(name, kind, synonyms, looks if entry.looks is None else entry.looks)

    def _removed_concepts(self, defined: Sequence[Concept]) -> set[str]:
        words = [word for file in self._files for word in file.removed_concepts]
        lexicon = Lexicon([*self._base.concepts.values(), *defined] if words else ())
        return {_resolve(lexicon, word, "take it off this list") for word in words}

    def _stays(self, item: Item) -> bool:
        """Whether an item of the old knowledge is kept even if the files do not repeat it."""
        if not is_editable(item) or item.key in self._kept:
            return True
        if self._complete:
            return False
        if isinstance(item, Relation | Rule):
            entry = self._entries.get(item.subject if isinstance(item, Relation) else item.output)
            return not (entry and entry.replace)
        return True

    def _write_statements(self, name: str, entry: Entry) -> None:
        for statement in entry.statements:
            word = statement.object
            target = self._attribute(word) if statement.relation in PROPERTIES else self._name(word)
            self._write(Relation(name, statement.relation, target, statement.truth), word.node)
        for rule in entry.conditions:
            needed = Counter(map(self._input, rule.inputs[: rule.needed]))
            conditions = [
                at_least(one.concept, count) if isinstance(one, Has) else one
                for one, count in needed.items()
            ]
            conditions += map(self._input, rule.inputs[rule.needed :])
            self._write(Rule((), name, rule.truth, rule.look, BUILT_IN, (*conditions,)), rule.node)

    def _input(self, word: Word) -> Query:
        """A rule's input: a concept, or any query whose words are all known."""
        if self._lexicon.find(word.text) or self._known.find(word.text) or word.text.isalnum():
            return Has(self._name(word))
        try:
            return parse(word.text, Vocabulary(self._lexicon)).query
        except QuerySyntaxError as error:
            if self._lexicon.suggest(word.text):
                return Has(self._name(word))
            raise word.node.error(
                f"{word.text!r} is no concept, and as a query, {error.problem}; "
                "give it an entry under `concepts`, or quote a phrase"
            ) from None

    def _name(self, word: Word) -> str:
        if self._complete and self._known.find(word.text) and not self._lexicon.find(word.text):
            raise word.node.error(
                f"{word.text!r} no longer has an entry; restore it, or list it under `remove`"
            )
        return _resolve(self._lexicon, word, "give it an entry under `concepts`")

    def _attribute(self, word: Word) -> str:
        """The concept for what something can do or has. It is made if it has no entry."""
        if name := self._lexicon.find(word.text):
            return name
        name = self._attributes.setdefault(normalise(word.text), word.text)
        self._write(Concept(name, "attribute"), word.node)
        return name

    def _contradiction(self, pair: tuple[Word, Word]) -> Contradiction:
        return Contradiction((self._name(pair[0]), self._name(pair[1])))

    def _removed_contradictions(self, whole: Knowledge) -> Iterator[Key]:
        for pair in (pair for file in self._files for pair in file.removed_contradictions):
            key = self._contradiction(pair).key
            if key not in whole.items:
                raise pair[0].node.error("there is no such contradiction; take it off this list")
            yield key

    def _write(self, item: Written, node: Node) -> None:
        first = self._nodes.setdefault(item.key, node)
        if self._written.setdefault(item.key, item) != item:
            raise node.error(f"line {first.line} says this too, with another truth; keep one")

    def _with_origin(self, item: Written) -> Item:
        """The old item if nothing in it changed, or else the new one with the files' origin."""
        old = self._base.items.get(item.key)
        if old is not None and replace(item, origin=old.origin) == old:
            return old
        return item if item.origin == self._origin else replace(item, origin=self._origin)


def _resolve(lexicon: Lexicon, word: Word, fix: str) -> str:
    name = lexicon.find(word.text)
    if name is None:
        raise word.node.error(lexicon.complaint(word.text, fix))
    return name
