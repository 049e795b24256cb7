"""Every cached file cut short, and then garbled: models, prompts, jars, classes and photo vectors.

It works on a copy of the cache, which a first `petrilens demo` fills, and needs the network.
"""

import random
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from commanding import Shell
from figures import Figure, main

from petrilens.cache.checksums import sha256_of
from petrilens.folders import cache_folder

SEED = 0

_SUFFIXES = {".jar", ".jsa", ".model", ".npy", ".onnx", ".safetensors", ".sqlite"}
_REMADE_LATER_OR_IN_PART = {".jsa", ".sqlite"}
"""The class archive waits for an idle server, and only the damaged prompts are embedded again."""
_QUERIES = ("animal", '"a big cat"')
_ARCHIVE_SECONDS = 300


def run(data: Path) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory(prefix="petrilens-") as name:
        scratch = Path(name).resolve()
        skipped = shutil.ignore_patterns("demo*", "labelme", "*.jsa")
        cache = shutil.copytree(cache_folder(), scratch / "cache", ignore=skipped)
        shell = Shell(scratch / "library", {"PETRILENS_CACHE": str(cache)})
        try:
            yield from _damage(shell, data / "animals" / "lion", scratch)
        finally:
            shell.kill_everything()


def _damage(shell: Shell, album: Path, scratch: Path) -> Iterator[Figure]:
    def answers() -> list[Any]:
        """A command that fails ends the benchmark, with its traceback if it had one."""
        shell.run("annotate", album, "--again")
        return [shell.run("search", query, "--min-truth", "0") for query in _QUERIES]

    expected = answers()
    deadline = time.monotonic() + _ARCHIVE_SECONDS
    while not any(scratch.rglob("*.jsa")) and time.monotonic() < deadline:
        time.sleep(1)
    harms: dict[str, Callable[[Path], None]] = {"garbled": _garble, "cut short": _cut}
    for state, harm in harms.items():
        shell.run("db", "stop")
        files = [path for path in scratch.rglob("*") if path.suffix in _SUFFIXES]
        for path in files:
            harm(path)
        damaged = {p: sha256_of(p) for p in files if p.suffix not in _REMADE_LATER_OR_IN_PART}
        found = answers()
        yield Figure(f"cached files {state}, of {len({p.suffix for p in files})} kinds", len(files))
        wrong = sum(before != after for before, after in zip(expected, found, strict=True))
        yield Figure("  searches that differ after the next `annotate`", wrong, most=0)
        left = sum(path.exists() and sha256_of(path) == was for path, was in damaged.items())
        yield Figure("  files that stayed damaged", left, most=0)


def _cut(path: Path) -> None:
    with path.open("r+b") as file:
        file.truncate(path.stat().st_size // 2)


def _garble(path: Path) -> None:
    size = path.stat().st_size
    with path.open("r+b") as file:
        file.seek(size // 2)
        file.write(random.Random(SEED).randbytes(min(size // 4, 20_000)))


if __name__ == "__main__":
    main(run, __doc__)
