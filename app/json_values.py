"""Any result as the plain values that JSON has."""

import base64
import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import datetime
from pathlib import Path
from typing import Any


def plain(value: Any) -> Any:
    """A value as the types that JSON has.

    A node or relationship becomes its properties, bytes become base64, and NaN becomes None.
    """
    match value:
        case None | bool() | int() | str():
            return value
        case float():
            return float(value) if math.isfinite(value) else None
        case Path():
            return str(value)
        case bytes() | bytearray():
            return base64.b64encode(value).decode()
        case datetime():
            return value.isoformat()
        case Mapping():
            return {key: plain(item) for key, item in value.items()}
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    return _plain_foreign(value)


def _plain_foreign(value: Any) -> Any:
    """A value of the driver or of NumPy as the types that JSON has.

    Types of the driver and of numpy, known by what they offer, to spare importing either.
    """
    if hasattr(value, "iso_format"):
        return value.iso_format()
    if hasattr(value, "start_node") and not hasattr(value, "items"):
        return {"nodes": plain(value.nodes), "relationships": plain(value.relationships)}
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if isinstance(value, list | tuple | set | frozenset):
        return [plain(item) for item in value]
    return str(value)
