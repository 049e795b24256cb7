"""Neo4j's own jars, fetched on first use. They are GPL-licensed, so petrilens ships none."""

import hashlib
import os
import shutil
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path

import psutil

from petrilens.cache.downloads import Origin, PinnedFile, download, missing
from petrilens.folders import cache_folder
from petrilens.kb.server.class_path import build_class_path
from petrilens.progress import Progress, silent

MIRROR = "PETRILENS_MAVEN_MIRROR"
_DIGEST_LENGTH = 12


@cache
def _lock() -> str:
    return (files("petrilens.kb.server") / "neo4j.lock").read_text(encoding="utf-8")


def locked_jars() -> list[PinnedFile]:
    """Each line of the lock. A jar's path is its place in a Maven repository."""
    rows = map(str.split, _lock().splitlines())
    return [PinnedFile(path, int(size), sha256) for path, size, sha256 in rows]


def jar_folder() -> Path:
    """The jars' folder, which is named after the lock so that two releases never mix."""
    digest = hashlib.sha256(_lock().encode()).hexdigest()
    return cache_folder() / f"neo4j-{digest[:_DIGEST_LENGTH]}"


def install_browser(progress: Progress = silent) -> Path:
    """The jar of Neo4j Browser's static files, which a server of the user's own needs alone."""
    jar = next(jar for jar in locked_jars() if jar.name.startswith("neo4j-browser-"))
    _fetch([jar], progress)
    remove_other_releases()
    return jar_folder() / jar.name


def install(progress: Progress = silent) -> None:
    """Make sure that every locked jar is in the cache, and whole."""
    _fetch(locked_jars(), progress)
    build_class_path(jar_folder(), [jar.name for jar in locked_jars()])


def remove_other_releases() -> None:
    """Delete the jars of other locks, unless a process runs from them.

    No stopped library needs them: this Neo4j also recovers a store that an earlier one left
    in the middle of a write.
    """
    from filelock import FileLock

    for folder in set(cache_folder().glob("neo4j-" + "[0-9a-f]" * _DIGEST_LENGTH)) - {jar_folder()}:
        if not _is_in_use(folder):
            with suppress(OSError), FileLock(folder / "download.lock", timeout=0):
                shutil.rmtree(folder, ignore_errors=True)


def _is_in_use(folder: Path) -> bool:
    """A server names the folder on its command line, and Browser's host works in it."""
    return any(
        str(folder) in part or str(folder.resolve()) in part
        for process in psutil.process_iter(["cmdline", "cwd"])
        for part in (*(process.info["cmdline"] or ()), process.info["cwd"] or "")
    )


def _fetch(jars: list[PinnedFile], progress: Progress) -> None:
    if missing(jars, jar_folder()):
        from jgo.constants import MAVEN_CENTRAL_URL

        origin = Origin(
            url=(os.environ.get(MIRROR) or MAVEN_CENTRAL_URL).rstrip("/"),
            product="Neo4j",
            advice=f"Check the network and try again, or set {MIRROR} to a Maven mirror.",
            is_public=False,
        )
        download(origin, jars, jar_folder(), progress)
