"""Neo4j's own jars, fetched on first use. They are GPL-licensed, so petrilens ships none."""

import hashlib
import os
import threading
from collections.abc import Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

import requests
from filelock import FileLock
from requests.adapters import HTTPAdapter, Retry

from petrilens.errors import DownloadError
from petrilens.folders import cache_folder
from petrilens.progress import Progress, silent

MIRROR = "PETRILENS_MAVEN_MIRROR"
_TASK = "Downloading Neo4j"
_CONNECTIONS = 8
_ATTEMPTS = 3
_TIMEOUT_SECONDS = (10, 30)


@dataclass(frozen=True)
class Jar:
    """One line of the lock. `path` is the jar's place in a Maven repository."""

    path: str
    size: int
    sha256: str

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


@cache
def _lock() -> str:
    return (files("petrilens.kb.server") / "neo4j.lock").read_text(encoding="utf-8")


def locked_jars() -> list[Jar]:
    rows = map(str.split, _lock().splitlines())
    return [Jar(path, int(size), sha256) for path, size, sha256 in rows]


def jar_folder() -> Path:
    """Named after the lock, so that two versions of petrilens never mix their jars."""
    return cache_folder() / f"neo4j-{hashlib.sha256(_lock().encode()).hexdigest()[:12]}"


def install_browser(progress: Progress = silent) -> Path:
    """The jar of Neo4j Browser's static files, which a server of the user's own needs alone."""
    jar = next(jar for jar in locked_jars() if jar.name.startswith("neo4j-browser-"))
    fetch([jar], jar_folder(), progress)
    return jar_folder() / jar.name


def install(progress: Progress = silent) -> None:
    """Make sure that every locked jar is in the cache."""
    fetch(locked_jars(), jar_folder(), progress)


def fetch(jars: Sequence[Jar], folder: Path, progress: Progress = silent) -> None:
    """Fetch what `folder` lacks. A jar takes its name only once verified, so a rerun resumes."""
    if not _missing(jars, folder):
        return
    total = sum(jar.size for jar in jars)
    progress(_TASK, 0, total)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "download.lock"):
            _Download(folder).run(_missing(jars, folder), total, progress)
    except OSError as error:
        raise DownloadError(
            f"Cannot save Neo4j in {folder}: {error.strerror}. "
            "Make room there, or set PETRILENS_CACHE to another folder."
        ) from error


def _missing(jars: Sequence[Jar], folder: Path) -> list[Jar]:
    def is_whole(jar: Jar) -> bool:
        return (folder / jar.name).is_file() and (folder / jar.name).stat().st_size == jar.size

    return sorted((jar for jar in jars if not is_whole(jar)), key=lambda jar: -jar.size)


def _repository() -> str:
    if mirror := os.environ.get(MIRROR):
        return mirror.rstrip("/")
    from jgo.constants import MAVEN_CENTRAL_URL

    return str(MAVEN_CENTRAL_URL)


class _Download:
    """Parallel transfers, which all end at the first failure or interruption."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._repository = _repository()
        self._received: dict[Jar, int] = {}
        self._cancelled = threading.Event()
        self._session = requests.Session()
        busy = Retry(3, connect=0, read=0, backoff_factor=0.5, status_forcelist=(429, 502, 503))
        self._session.mount(self._repository, HTTPAdapter(max_retries=busy))

    def run(self, jars: Sequence[Jar], total: int, progress: Progress) -> None:
        self._received = dict.fromkeys(jars, 0)
        already = total - sum(jar.size for jar in jars)
        with self._session, ThreadPoolExecutor(_CONNECTIONS) as pool:
            try:
                pending = {pool.submit(self._fetch, jar) for jar in jars}
                while pending:
                    done, pending = wait(pending, timeout=0.1, return_when=FIRST_EXCEPTION)
                    for future in done:
                        future.result()
                    progress(_TASK, already + sum(self._received.values()), total)
            finally:
                self._cancelled.set()

    def _fetch(self, jar: Jar) -> None:
        partial = self._folder / f"{jar.name}.part"
        try:
            for _ in range(_ATTEMPTS):
                if self._cancelled.is_set():
                    return
                try:
                    if self._transfer(jar, partial) == jar.sha256:
                        partial.replace(self._folder / jar.name)
                        return
                    cause = f"{jar.name} does not have its pinned SHA-256"
                except requests.HTTPError as error:
                    cause = f"{jar.name} got HTTP status {error.response.status_code}"
                except requests.RequestException as error:
                    cause = f"the repository cannot be reached ({type(error).__name__})"
            raise DownloadError(
                f"Cannot download Neo4j, which the first use needs: {cause}. "
                f"Check the network and try again, or set {MIRROR} to a Maven mirror."
            )
        finally:
            partial.unlink(missing_ok=True)

    def _transfer(self, jar: Jar, partial: Path) -> str:
        """Copy the jar into `partial`, and return the hash of what came."""
        digest = hashlib.sha256()
        url = f"{self._repository}/{jar.path}"
        with (
            self._session.get(url, stream=True, timeout=_TIMEOUT_SECONDS) as response,
            partial.open("wb") as file,
        ):
            response.raise_for_status()
            for chunk in response.iter_content(1 << 16):
                if self._cancelled.is_set() or file.tell() > jar.size:
                    break
                file.write(chunk)
                digest.update(chunk)
                self._received[jar] = min(file.tell(), jar.size)
            file.flush()
            os.fsync(file.fileno())
        return digest.hexdigest()
