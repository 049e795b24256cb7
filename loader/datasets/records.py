"""Checked access to the records of a JSON or YAML annotation file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from petrilens.loader.datasets.classes import clean_word
from petrilens.loader.datasets.text import fault, quoted


@contextmanager
def inside(path: Path, record: str, line: int | None = None) -> Iterator[None]:
    """Report a ValueError as a fault of one record, since JSON is often a single line."""
    try:
        yield
    except ValueError as error:
        raise fault(path, f"{record}: {error}; correct or remove it", line) from None


def get(record: object, key: str, *kinds: type) -> Any:
    """The value under a key, which must be of one of the types. A boolean is never one."""
    if not isinstance(record, dict):
        raise ValueError(f"{quoted(record)} is not an object")
    if record.get(key) is None:
        raise ValueError(f'it has no "{key}"')
    if not isinstance(record[key], kinds) or isinstance(record[key], bool):
        raise ValueError(f'"{key}" cannot be {quoted(record[key])}')
    return record[key]


def whole(value: object) -> str:
    """A whole number as text, since tools write it as 7, 7.0 or "7" alike."""
    return str(value).strip().removesuffix(".0")


def identifier(record: object, key: str) -> str:
    """The id under a key, as text."""
    return whole(get(record, key, int, float, str))


def length(record: object, key: str) -> int:
    """The number of pixels under a key."""
    text = identifier(record, key)
    if not (text.isdecimal() and 0 < int(text) < 2**31):
        raise ValueError(f'"{key}" must be a whole number of pixels, not {quoted(text)}')
    return int(text)


def word(record: object, key: str) -> str:
    """The class name under a key, cleaned."""
    if not (name := clean_word(str(get(record, key, str, int)))):
        raise ValueError(f'its "{key}" is empty')
    return name
