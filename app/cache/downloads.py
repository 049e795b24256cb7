"""Downloads that are pinned by size and SHA-256, and that resume where they were interrupted.

Neither pooch nor Hugging Face's client resumes, and both leave their drafts behind when killed.
"""

import os
import threading
from collections.abc import Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING

from petrilens.cache.checksums import has_sha256, record_sha256, sha256_of
from petrilens.errors import DownloadError
from petrilens.progress import Progress, silent

if TYPE_CHECKING:
    from requests import Session

_CONNECTIONS = 8
_ATTEMPTS = 3


@dataclass(frozen=True)
class PinnedFile:
    """A file's path below its server's address, with its size in bytes and its hash."""

    path: str
    size: int
    sha256: str

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


@dataclass(frozen=True)
class Origin:
    """A server of files. Messages name its `product`, and end with its `advice`."""

    url: str
    product: str
    advice: str
    timeout: float = 30
    is_public: bool = True
    """A public server is sent no login, even if ~/.netrc has one for it."""


def missing(files: Sequence[PinnedFile], folder: Path) -> list[PinnedFile]:
    """The files that `folder` lacks, or holds damaged."""
    return [file for file in files if not has_sha256(folder / file.name, file.sha256)]


def download(
    origin: Origin, files: Sequence[PinnedFile], folder: Path, progress: Progress = silent
) -> None:
    """Fetch the files that are `missing`. Each takes its name only once it has its hash."""
    if not missing(files, folder):
        return
    from filelock import FileLock

    task, total = f"Downloading {origin.product}", sum(file.size for file in files)
    progress(task, 0, total)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with (
            FileLock(folder / "download.lock"),
            _session(origin) as session,
            ThreadPoolExecutor(_CONNECTIONS) as pool,
        ):
            wanted = sorted(missing(files, folder), key=lambda file: -file.size)
            cancelled = threading.Event()
            transfers = [_Transfer(origin, file, folder, session, cancelled) for file in wanted]
            try:
                pending = {pool.submit(transfer.run) for transfer in transfers}
                while pending:
                    done, pending = wait(pending, timeout=0.1, return_when=FIRST_EXCEPTION)
                    for future in done:
                        future.result()
                    progress(task, total - sum(transfer.left for transfer in transfers), total)
            finally:
                cancelled.set()
    except OSError as error:
        raise DownloadError(
            f"Cannot save {origin.product} in {folder}: {error.strerror}. "
            "Make room there, or set PETRILENS_CACHE to another folder."
        ) from error


def _session(origin: Origin) -> Session:
    from requests import Session
    from requests.adapters import HTTPAdapter, Retry

    session = Session()
    busy = Retry(3, connect=0, read=0, backoff_factor=0.5, status_forcelist=(429, 502, 503))
    session.mount(origin.url, HTTPAdapter(max_retries=busy))
    session.headers["Accept-Encoding"] = "identity"  # A range counts the bytes as they are sent.
    if origin.is_public:  # Of the environment, only its proxies and certificates.
        settings = session.merge_environment_settings(origin.url, {}, None, None, None)
        session.proxies, session.verify = dict(settings["proxies"]), settings["verify"]
        session.trust_env = False
    return session


class _Transfer:
    """One file on its way, in a draft that a later command can add to."""

    def __init__(
        self,
        origin: Origin,
        file: PinnedFile,
        folder: Path,
        session: Session,
        cancelled: threading.Event,
    ) -> None:
        self._origin, self._file, self._session, self._cancelled = origin, file, session, cancelled
        self._target, self._draft = folder / file.name, folder / f"{file.name}.part"
        self.left = file.size

    def run(self) -> None:
        from requests import HTTPError, RequestException

        for _ in range(_ATTEMPTS):
            try:
                if not self._fill_draft():
                    return
            except HTTPError as error:
                cause = f"{self._file.name} got HTTP status {error.response.status_code}"
            except RequestException as error:
                cause = f"the server cannot be reached ({type(error).__name__})"
            else:
                if sha256_of(self._draft) == self._file.sha256:
                    record_sha256(self._draft.replace(self._target), self._file.sha256)
                    return
                self._draft.unlink()
                cause = f"{self._file.name} does not have its pinned SHA-256"
        raise DownloadError(
            f"Cannot download {self._origin.product}: {cause}. {self._origin.advice}"
        )

    def _fill_draft(self) -> bool:
        """Whether the server sent all that it had, rather than the download being cancelled."""
        start = self._draft.stat().st_size if self._draft.exists() else 0
        if start >= self._file.size or self._cancelled.is_set():
            return not self._cancelled.is_set()
        with self._session.get(
            f"{self._origin.url}/{self._file.path}",
            headers={"Range": f"bytes={start}-"} if start else {},
            stream=True,
            timeout=(10, self._origin.timeout),
        ) as response:
            response.raise_for_status()
            is_resumed = response.status_code == HTTPStatus.PARTIAL_CONTENT
            with self._draft.open("ab" if is_resumed else "wb") as draft:
                for chunk in response.iter_content(1 << 16):
                    if self._cancelled.is_set() or draft.tell() > self._file.size:
                        break
                    draft.write(chunk)
                    self.left = max(self._file.size - draft.tell(), 0)
                draft.flush()
                os.fsync(draft.fileno())
        return not self._cancelled.is_set()
