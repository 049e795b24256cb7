"""Knowledge packed into one property, for the journal and the built-in snapshot."""

import json
import zlib
from dataclasses import fields, is_dataclass
from typing import Any

from petrilens.cypher.tree import And, AtLeast, Filtered, Has, Not, Or, Phrase, Placed, Sentence
from petrilens.kb.knowledge import Concept, Contradiction, Knowledge, Relation, Rule

_ITEMS = (Concept, Relation, Rule, Contradiction)
"""Values and trainings change only by `load` and `unload`, which are not packed."""

_QUERIES = (Has, AtLeast, Placed, Filtered, Phrase, Sentence, Not, And, Or)
_TYPES: dict[str, Any] = {kind.__name__: kind for kind in (*_ITEMS, *_QUERIES)}


def pack(knowledge: Knowledge) -> bytes | None:
    """The items as compressed JSON, or None if there are none."""
    rows = [_row(item) for item in knowledge if isinstance(item, _ITEMS)]
    return zlib.compress(json.dumps(rows, default=_row).encode()) if rows else None


def unpack(packed: bytes | None) -> Knowledge:
    """The knowledge that `pack` was given."""
    return Knowledge(map(_value, json.loads(zlib.decompress(packed)) if packed else []))


def _row(value: Any) -> list[object]:
    assert is_dataclass(value)
    return [type(value).__name__, {one.name: getattr(value, one.name) for one in fields(value)}]


def _value(packed: Any) -> Any:
    match packed:
        case [str(kind), dict(properties)]:
            return _TYPES[kind](**{name: _value(one) for name, one in properties.items()})
        case list():
            return tuple(map(_value, packed))
    return packed
