"""Knowledge packed into one property, for the journal and the built-in snapshot."""

import json
import zlib
from dataclasses import fields
from typing import Any

from petrilens.kb.knowledge import Concept, Contradiction, Knowledge, Relation, Rule

_TYPES: dict[str, Any] = {kind.__name__: kind for kind in (Concept, Relation, Rule, Contradiction)}
"""Values and trainings change only by `load` and `unload`, which are not packed."""


def pack(knowledge: Knowledge) -> bytes | None:
    """The items as compressed JSON, or None if there are none."""
    rows = [
        [type(item).__name__, {field.name: getattr(item, field.name) for field in fields(item)}]
        for item in knowledge
        if type(item).__name__ in _TYPES
    ]
    return zlib.compress(json.dumps(rows).encode()) if rows else None


def unpack(packed: bytes | None) -> Knowledge:
    """The knowledge that `pack` was given."""
    rows = json.loads(zlib.decompress(packed)) if packed else []
    return Knowledge(
        _TYPES[kind](**{name: _frozen(value) for name, value in properties.items()})
        for kind, properties in rows
    )


def _frozen(value: object) -> object:
    return tuple(value) if isinstance(value, list) else value
