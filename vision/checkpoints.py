"""A model's files on the Hugging Face hub: fetched once, then read from the cache."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from petrilens.cache.downloads import Origin, PinnedFile, download, missing
from petrilens.folders import cache_folder
from petrilens.progress import Progress, silent


@dataclass(frozen=True)
class Checkpoint:
    """A public repository at one commit. No token and no telemetry go with its requests."""

    repository: str
    revision: str
    files: Sequence[PinnedFile]

    @property
    def folder(self) -> Path:
        return cache_folder() / self.repository.rpartition("/")[2]

    def fetch(self, name: str, progress: Progress = silent) -> Path:
        """The path of one of `files`, after downloading it if it is missing or damaged."""
        wanted = [file for file in self.files if file.name == name]
        if missing(wanted, self.folder):
            # Where the hub's own client leaves the drafts of its interrupted downloads.
            shutil.rmtree(self.folder / ".cache", ignore_errors=True)
            download(self._origin(), wanted, self.folder, progress)
        return self.folder / name

    def _origin(self) -> Origin:
        """It follows the two settings by which the hub's own client is told of a mirror."""
        hub = os.environ.get("HF_ENDPOINT") or "https://huggingface.co"
        return Origin(
            url=f"{hub.rstrip('/')}/{self.repository}/resolve/{self.revision}",
            product=f"the model {self.repository}",
            advice="The first use needs the network: check it, and run the command again.",
            timeout=float(os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT") or 30),
        )
