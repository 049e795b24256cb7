"""The vectors of the knowledge's prompts, kept on disk so that the model reads each only once."""

import json
import sqlite3
import zlib
from collections.abc import Callable, Collection, Iterable
from contextlib import closing
from pathlib import Path

import numpy as np

from petrilens.cache.built import unwritable_cache
from petrilens.vision.sight import DIMENSIONS, Floats

type Embed = Callable[[list[str]], Iterable[tuple[str, Floats]]]

_NOT_DAMAGE = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL)


def cached_vectors(path: Path, prompts: Collection[str], embed: Embed) -> dict[str, Floats]:
    """A vector (DIMENSIONS,) for each prompt. `embed` is given those that are missing or damaged.

    Each is saved as it comes, so an interrupted command carries on where it was.
    """
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            return _read_and_fill(path, prompts, embed)
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            if getattr(error, "sqlite_errorcode", None) in _NOT_DAMAGE:
                raise
            path.unlink(missing_ok=True)
            return _read_and_fill(path, prompts, embed)
    except (OSError, sqlite3.DatabaseError) as error:
        raise unwritable_cache(path.parent, error) from error


def _read_and_fill(path: Path, prompts: Collection[str], embed: Embed) -> dict[str, Floats]:
    with closing(sqlite3.connect(path, timeout=60)) as cache:
        cache.create_function("crc32", 1, _crc32)
        cache.execute("CREATE TABLE IF NOT EXISTS phrases (prompt TEXT PRIMARY KEY, vector BLOB)")
        if not cache.execute("SELECT 1 FROM sqlite_master WHERE name = 'checksums'").fetchall():
            cache.executescript(
                "BEGIN IMMEDIATE;"
                "CREATE TABLE IF NOT EXISTS checksums (prompt TEXT PRIMARY KEY, crc INTEGER);"
                "INSERT OR IGNORE INTO checksums SELECT prompt, crc32(vector) FROM phrases;"
                "COMMIT"
            )
        rows = cache.execute(
            "SELECT prompt, vector FROM phrases JOIN checksums USING (prompt) "
            "WHERE prompt IN (SELECT value FROM json_each(?)) AND crc = crc32(vector)",
            (json.dumps(list(prompts)),),
        )
        vectors = {prompt: np.frombuffer(blob, np.float32) for prompt, blob in rows}
        for prompt, vector in embed(sorted(set(prompts) - vectors.keys())):
            vectors[prompt], row = vector, (prompt, vector.tobytes())
            with cache:
                cache.execute("REPLACE INTO phrases VALUES (?, ?)", row)
                cache.execute("REPLACE INTO checksums VALUES (?, crc32(?))", row)
    return vectors


def _crc32(blob: object) -> int | None:
    return zlib.crc32(blob) if isinstance(blob, bytes) and len(blob) == 4 * DIMENSIONS else None
