"""Files that are derived from downloads, such as a model's quantised graphs."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from petrilens.cache.checksums import has_sha256, record_sha256, recorded_sha256, sha256_of
from petrilens.errors import PetrilensError


def load_built[T](
    paths: Sequence[Path], build: Callable[[], Sequence[bytes]], load: Callable[[Path], T]
) -> list[T]:
    """What `load` makes of each file. `build` returns the content of them all, in order.

    It is called when one is missing, has changed since it was built, or does not load. One
    process builds while the others wait.
    """
    if loaded := _load_intact(paths, load):
        return loaded
    from filelock import FileLock

    try:
        paths[-1].parent.mkdir(parents=True, exist_ok=True)
        with FileLock(paths[-1].with_suffix(".lock")):
            if loaded := _load_intact(paths, load):
                return loaded
            for path, content in zip(paths, build(), strict=True):
                _save(path, content)
    except OSError as error:
        raise unwritable_cache(paths[-1].parent, error.strerror) from error
    return [load(path) for path in paths]


def unwritable_cache(folder: Path, cause: object) -> PetrilensError:
    return PetrilensError(
        f"Cannot write to the cache in {folder}: {cause}. "
        "Make room there, or set PETRILENS_CACHE to another folder."
    )


def _load_intact[T](paths: Sequence[Path], load: Callable[[Path], T]) -> list[T] | None:
    """A file that has no recorded hash is taken as it is, if it loads."""
    with suppress(Exception):  # Each library has errors of its own for a file that it cannot read.
        if all(has_sha256(path, recorded_sha256(path) or sha256_of(path)) for path in paths):
            return [load(path) for path in paths]
    return None


def _save(path: Path, content: bytes) -> None:
    draft = path.with_name(f"{path.name}.part")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
    record_sha256(path, sha256_of(path))
