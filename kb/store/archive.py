"""The backup format: gzipped JSON lines that hold every node and relationship of a library.

A header comes first, then batches of nodes, then batches of relationships, then an end mark.
"""

import base64
import gzip
import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from neo4j import spatial, time

from petrilens.errors import PetrilensError

KIND = "petrilens backup"
MAX_LINE_BYTES = 1 << 30
"""Far above any batch that is written. A longer line is not a backup."""

type Line = dict[str, Any]

_GZIP_WINDOW_BITS = 16 + zlib.MAX_WBITS
_TEMPORAL: dict[str, Any] = {
    kind.__name__: kind for kind in (time.Date, time.Time, time.DateTime, time.Duration)
}


def write_archive(file: BinaryIO, header: Line, batches: Iterable[Line]) -> None:
    """Write the header, the batches and the end mark."""
    # Not `GzipFile`, which prints a traceback of its own on a full disk.
    packer = zlib.compressobj(level=1, wbits=_GZIP_WINDOW_BITS)
    for lines in ([{"kind": KIND, **header}], batches, [{"end": True}]):
        for line in lines:
            file.write(packer.compress(json.dumps(line, default=_encode).encode() + b"\n"))
    file.write(packer.flush())


def is_archive(path: Path) -> bool:
    """Whether a file begins as a backup does."""
    with suppress(PetrilensError):
        return bool(next(read_archive(path)))
    return False


def read_archive(path: Path) -> Iterator[Line]:
    """The header and the batches. Damage is an error, at the latest after the last of them."""
    try:
        with gzip.open(path) as file:
            texts = iter(lambda: file.readline(MAX_LINE_BYTES), b"")
            lines = (json.loads(text, object_hook=_decode) for text in texts)
            header = next(lines, None)
            if not isinstance(header, dict) or header.get("kind") != KIND:
                raise ValueError
            yield header
            for line in lines:
                if line == {"end": True} and not file.read(1):
                    return
                yield line
            raise EOFError
    except (gzip.BadGzipFile, EOFError, ValueError, RecursionError, zlib.error) as error:
        raise PetrilensError(
            f"{path} is damaged, or is no backup. Name a file that `petrilens backup` wrote."
        ) from error
    except OSError as error:
        raise PetrilensError(f"Cannot read {path}: {error.strerror}.") from error


def _encode(value: object) -> dict[str, Any]:
    """A typed value as a map with the key `$`, which is unambiguous: no property is a map."""
    if isinstance(value, bytes | bytearray):
        return {"$": ["bytes", base64.b64encode(value).decode()]}
    if isinstance(value, time.Date | time.Time | time.DateTime):
        return {"$": [type(value).__name__, value.iso_format()]}
    raise PetrilensError(
        f"A property that was added by hand has the type {type(value).__name__}, which a backup "
        "cannot hold. Remove it, or store it as text."
    )


def tagged(properties: dict[str, Any]) -> dict[str, Any]:
    """The properties with durations and points tagged, as JSON would write them as plain lists."""
    return {
        name: _tag(value) if isinstance(value, tuple) else value
        for name, value in properties.items()
    }


def _tag(value: tuple[Any, ...]) -> dict[str, Any]:
    if isinstance(value, time.Duration):
        return {"$": ["Duration", value.iso_format()]}
    return {"$": ["WGS84" if isinstance(value, spatial.WGS84Point) else "Cartesian", list(value)]}


def _decode(fields: dict[str, Any]) -> object:
    match fields.get("$"):
        case ["bytes", str(text)]:
            return base64.b64decode(text)
        case ["WGS84", list(coordinates)]:
            return spatial.WGS84Point(coordinates)
        case ["Cartesian", list(coordinates)]:
            return spatial.CartesianPoint(coordinates)
        case [str(kind), str(text)] if kind in _TEMPORAL:
            return _TEMPORAL[kind].from_iso_format(text)
    return fields
