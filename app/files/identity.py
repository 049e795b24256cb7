"""A photo is its content. A path is only where it lies, and may hold any bytes."""

import hashlib
import os
import re
from io import BufferedReader
from pathlib import Path
from typing import cast

_ID_LENGTH = 32
_ESCAPE = "\N{REPLACEMENT CHARACTER}"
_UNSTORABLE = re.compile(f"[\udc80-\udcff{_ESCAPE}]")
_ESCAPED = re.compile(f"{_ESCAPE}([0-9A-F]{{2}})".encode())


def photo_id(path: Path) -> str:
    """A hash of the whole file, which moves, renames and copies keep."""
    from petrilens.vision.io.opening import open_photo  # Pillow stays off the path of `search`.

    with open_photo(path) as file:
        return hashlib.file_digest(cast(BufferedReader, file), "sha256").hexdigest()[:_ID_LENGTH]


def pixel_id(path: Path) -> str:
    """A hash of the image data alone, which also survives a rewrite of the metadata.

    The orientation tag is metadata: two files with one pixel id may be turned differently.
    """
    from petrilens.vision.io.containers import image_data
    from petrilens.vision.io.opening import open_photo

    digest = hashlib.sha256()
    with open_photo(path) as file:
        for block in image_data(file):
            digest.update(block)
    return digest.hexdigest()[:_ID_LENGTH]


def path_to_text(path: Path | str) -> str:
    """The path as valid Unicode. A byte that is not UTF-8 becomes U+FFFD and two hex digits."""
    return _UNSTORABLE.sub(_escape, os.fsencode(path).decode(errors="surrogateescape"))


def text_to_path(text: str) -> Path:
    """The path that `path_to_text` was given."""
    return Path(text_to_name(text))


def text_to_name(text: str) -> str:
    """The name or pattern that `path_to_text` was given."""
    data = text.encode(errors="surrogateescape")
    return os.fsdecode(_ESCAPED.sub(lambda found: bytes([int(found[1], 16)]), data))


def _escape(found: re.Match[str]) -> str:
    return "".join(f"{_ESCAPE}{byte:02X}" for byte in found[0].encode(errors="surrogateescape"))
