"""The grammar of a knowledge file. Names stay as written, with their lines, until merging."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from types import MappingProxyType
from typing import cast, get_args

from petrilens.kb.knowledge import HIERARCHY, PROPERTIES, SPATIAL, Kind
from petrilens.kb.names import fold
from petrilens.loader.ontology.yaml_tree import Node, parse_yaml

MAX_TEXT = 1_000
"""Characters in a name or a look."""
MAX_QUERY = 4_000
MAX_RULE_INPUTS = 20
MAX_CONTRADICTIONS = 1_000

RELATIONS = (*HIERARCHY, *PROPERTIES, *SPATIAL)
LOOK = "look"
"""Among a rule's inputs, the whole photo's similarity to the concept's prompts, its `looks`."""

_SECTIONS = ("complete", "exported_from", "concepts", "contradictions", "remove")
_FIELDS = ("kind", "synonyms", "looks", "when", "replace", *RELATIONS)
_SPELLINGS = MappingProxyType(
    {"generalisation": "generalization", "isa": "is_a", "part_of": "is_part_of"}
)
_FLAGS = MappingProxyType(
    {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
)
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


@dataclass(frozen=True, slots=True)
class Word:
    """A name as it is written, with its place in the file."""

    text: str
    node: Node


@dataclass(frozen=True, slots=True)
class Statement:
    """One relation of an entry's concept, such as `is_a: animal`."""

    relation: str
    object: Word
    truth: float


@dataclass(frozen=True, slots=True)
class Condition:
    """One rule under `when`. With `look`, the whole photo's similarity is one more input.

    The first `needed` inputs stood under `all`, where a name that is repeated counts objects.
    """

    inputs: tuple[Word, ...]
    needed: int
    look: bool
    truth: float
    node: Node


@dataclass(frozen=True)
class Entry:
    """What a file says of one concept. `kind` and `looks` are None where it leaves them out."""

    name: Word
    kind: Kind | None
    synonyms: tuple[str, ...]
    looks: tuple[str, ...] | None
    statements: tuple[Statement, ...]
    conditions: tuple[Condition, ...]
    replace: bool


@dataclass(frozen=True)
class Ontology:
    """One file. If it is `complete`, what was deleted from it is to go.

    `exported_from` names the state of the knowledge that it was exported from, or is empty.
    """

    complete: bool
    exported_from: str
    entries: tuple[Entry, ...]
    contradictions: tuple[tuple[Word, Word], ...]
    removed_concepts: tuple[Word, ...]
    removed_contradictions: tuple[tuple[Word, Word], ...]


def parse_ontology(text: str, source: str) -> Ontology:
    """The content of one knowledge file. `source` names it in errors."""
    root = parse_yaml(text, source)
    if not isinstance(root.value, tuple):
        raise root.error("there is no knowledge here; start with `concepts:`, and `#` any title")
    sections = _fields(root, _SECTIONS, "section")
    removed = _fields(sections["remove"], ("concepts", "contradictions"), "part of `remove`")
    ontology = Ontology(
        complete=_flag(sections["complete"]),
        exported_from="".join(word.text for word in _names(sections["exported_from"])),
        entries=tuple(_entry(name, body) for name, body in _pairs(sections["concepts"])),
        contradictions=_contradictions(sections["contradictions"]),
        removed_concepts=_names(removed["concepts"]),
        removed_contradictions=_contradictions(removed["contradictions"]),
    )
    if ontology.complete and not ontology.entries:
        raise sections["complete"].error("this would remove every concept; list those to keep")
    return ontology


def _entry(name: Node, body: Node | None) -> Entry:
    fields = _fields(body or _nothing(name), _FIELDS, "field")
    kind, looks = fields["kind"], fields["looks"]
    return Entry(
        name=_word(name),
        kind=None if kind.value is None else cast(Kind, _choice(kind, get_args(Kind), "kind")),
        synonyms=tuple(word.text for word in _names(fields["synonyms"])),
        looks=None if looks.value is None else tuple(_word(look).text for look in _items(looks)),
        statements=tuple(s for name in RELATIONS for s in _statements(name, fields[name])),
        conditions=tuple(c for rule in _items(fields["when"]) for c in _conditions(rule)),
        replace=_flag(fields["replace"]),
    )


def _statements(relation: str, node: Node) -> Iterator[Statement]:
    _refuse_bare_list(node)
    for name, truth in _pairs(node):
        yield Statement(relation, _word(name), _truth(truth) if truth else 1.0)


def _conditions(node: Node) -> Iterator[Condition]:
    """Yield a rule's transitions: with `any`, one for each of the alternatives."""
    fields = _fields(node, ("all", "any", "truth"), "part of a rule")
    needed, alternatives = _names(fields["all"], MAX_QUERY), _names(fields["any"], MAX_QUERY)
    if not needed and not alternatives:
        raise node.error("this rule has no inputs; list them under `all` or `any`")
    if len(needed) > MAX_RULE_INPUTS:
        raise node.error(f"this rule needs over {MAX_RULE_INPUTS} inputs at once; use fewer")
    truth = 1.0 if fields["truth"].value is None else _truth(fields["truth"])
    for words in [(*needed, word) for word in alternatives] or [needed]:
        inputs = tuple(word for word in words if word.text.casefold() != LOOK)
        counted = sum(word.text.casefold() != LOOK for word in needed)
        yield Condition(inputs, counted, len(inputs) < len(words), truth, node)


def _contradictions(node: Node) -> tuple[tuple[Word, Word], ...]:
    if len(_items(node)) > MAX_CONTRADICTIONS:
        raise node.error(f"there are over {MAX_CONTRADICTIONS:,} contradictions; list fewer")
    pairs = []
    for pair in _items(node):
        if not isinstance(pair.value, list) or len(pair.value) != 2:
            raise pair.error("a contradiction is a pair of concepts; write `- [day, night]`")
        pairs.append((_word(pair.value[0]), _word(pair.value[1])))
    return tuple(pairs)


def _nothing(near: Node) -> Node:
    return Node(None, near.source, near.line)


def _items(node: Node) -> list[Node]:
    """The items of a list, for which a single item may stand."""
    if isinstance(node.value, list):
        return [item for item in node.value if item.value is not None]
    return [] if node.value is None else [node]


def _pairs(node: Node) -> Iterator[tuple[Node, Node | None]]:
    """Names with or without values: `a`, `[a, b]`, `{a: 1, b: 2}` or `[a, b: 2]`."""
    for item in _items(node):
        yield from item.value if isinstance(item.value, tuple) else [(item, None)]


def _fields(node: Node, allowed: Sequence[str], what: str) -> Mapping[str, Node]:
    """The value of each allowed key, which is empty where the key is left out."""
    if isinstance(node.value, str | list):
        raise node.error(f"expected `name: value` here, with a name among {', '.join(allowed)}")
    found: dict[str, Node] = {}
    for key, value in node.value or ():
        name = _choice(key, allowed, what)
        if name in found:
            raise key.error(f"`{name}` is given twice; join the two")
        found[name] = value
    return dict.fromkeys(allowed, _nothing(node)) | found


def _choice(node: Node, allowed: Sequence[str], what: str) -> str:
    """The one of `allowed` that the node spells, or an error that suggests one."""
    if isinstance(node.value, str) and node.value in allowed:
        return node.value
    text = _word(node).text
    choice = fold(text).replace(" ", "_")
    choice = _SPELLINGS.get(choice, choice)
    if choice in allowed:
        return choice
    if text.isdigit():
        fix = "write a truth with a point, as in 0.8"
    elif near := get_close_matches(choice, allowed, n=1, cutoff=0.7):
        fix = f"did you mean `{near[0]}`?"
    else:
        fix = f"check its indentation, or use one of {', '.join(allowed)}"
    raise node.error(f"{text!r} is not a {what}; {fix}")


def _names(node: Node, longest: int = MAX_TEXT) -> tuple[Word, ...]:
    _refuse_bare_list(node)
    return tuple(_word(item, longest) for item in _items(node))


def _refuse_bare_list(node: Node) -> None:
    """Refuse `a, b` without brackets, which could be one name or two."""
    if isinstance(node.value, str) and re.search("[,;]", node.value):
        raise node.error(
            f"{_word(node).text!r} may be one name or several; write [a, b] or ['a, b']"
        )


def _word(node: Node, longest: int = MAX_TEXT) -> Word:
    if not isinstance(node.value, str):
        raise node.error("expected a name here; quote one that holds a colon or brackets")
    if len(node.value) > longest:
        raise node.error(f"this text has over {longest:,} characters; shorten it")
    text = " ".join(node.value.split())
    if not text.strip("-_' ") or _CONTROL.search(text):
        raise node.error(f"{text!r} cannot be a name; use letters or digits")
    return Word(text, node)


def _truth(node: Node) -> float:
    text = _word(node).text if isinstance(node.value, str) else ""
    try:
        if 0 <= (truth := float(text)) <= 1:
            return truth
    except ValueError:
        pass
    raise node.error(f"{text!r} is not a truth; write a number from 0 to 1 with a point, as in 0.8")


def _flag(node: Node) -> bool:
    if node.value is None:
        return False
    text = _word(node).text
    if text.casefold() not in _FLAGS:
        raise node.error(f"{text!r} is neither true nor false; write one of them")
    return _FLAGS[text.casefold()]
