"""The text of annotation files, and errors that say where in it the fault lies."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lxml import etree

from petrilens.errors import DatasetError

MAX_FILE_BYTES = 2**30
"""The largest of COCO's own annotation files is under half of this."""


def fault(path: Path, problem: str, line: int | None = None) -> DatasetError:
    """The error for a problem in a file, at a line if one is given."""
    where = f"{path}, line {line}" if line else str(path)
    return DatasetError(f"{where}: {problem}")


def quoted(value: object) -> str:
    """A value from a file, fit for a one-line message."""
    text = repr(value)
    return text if len(text) <= 80 else text[:77] + "..."


def some(names: Sequence[object], most: int = 3) -> str:
    """The first few names and the number of the others, for a message."""
    listed = ", ".join(str(name) for name in names[:most])
    return listed if len(names) <= most else f"{listed} and {len(names) - most} more"


def read_text(path: Path) -> str:
    """The content of a UTF-8 file, or a `DatasetError` that says why there is none."""
    try:
        _check_size(path)
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise fault(path, "is not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise fault(path, f"cannot be read ({error.strerror})") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise fault(path, "holds a NUL byte; save it as plain UTF-8 text", line)
    return text


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        problem = f"is not valid JSON ({error.msg}, column {error.colno}); correct it there"
        raise fault(path, problem, error.lineno) from None
    except RecursionError, ValueError:
        raise fault(path, "has nesting or numbers that no annotation file has") from None


def read_xml(path: Path) -> etree._Element:
    """The root of an XML file. Entities are not resolved."""
    _check_size(path)
    try:
        return etree.fromstring(path.read_bytes(), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise fault(path, "is not valid XML; correct it there", error.lineno) from None


def _check_size(path: Path) -> None:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise fault(path, f"is over {MAX_FILE_BYTES >> 20} MB; split it")
