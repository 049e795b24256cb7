"""The SigLIP 2 checkpoint: fetched once, then read from the cache with no network."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from filelock import FileLock

from petrilens.errors import DownloadError
from petrilens.folders import cache_folder
from petrilens.progress import Progress

REPOSITORY = "google/siglip2-base-patch16-224"
REVISION = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
WEIGHTS = "model.safetensors"
TOKENIZER = "tokenizer.model"

MODEL = "siglip2-base-patch16-224/1"
"""Stored with every vector. The number counts changes of ours that make old vectors useless."""


def model_folder() -> Path:
    return cache_folder() / "siglip2-base-patch16-224"


def built_folder() -> Path:
    """Where everything that is derived from the checkpoint is kept."""
    return model_folder() / f"built-{MODEL.rpartition('/')[2]}"


def built(name: str, build: Callable[[], None]) -> Path:
    """A derived file. If it is missing, one process builds it while the others wait."""
    path = built_folder() / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                build()
    return path


def fetch(name: str, progress: Progress) -> Path:
    """One file of the checkpoint. The hub moves it into place only when it is whole."""
    path = model_folder() / name
    if not path.exists():
        try:
            _download(name, progress)
        except Exception as error:  # The hub lets the errors of its HTTP client through.
            cause = str(error.__cause__ or error).strip().partition("\n")[0]
            raise DownloadError(
                f"cannot download {REPOSITORY} from huggingface.co ({cause}): the first use needs "
                f"the network and 2 GB in {cache_folder()}; check both and run the command again"
            ) from error
    return path


def _download(name: str, progress: Progress) -> None:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import logging
    from huggingface_hub.utils.tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(disable=True)  # type: ignore[no-untyped-call]
            self.bytes, self.of = options.get("initial", 0), options.get("total")

        def update(self, n: float | None = 1) -> None:
            self.bytes += int(n or 0)
            progress("Downloading the model", self.bytes, self.of)

    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir=model_folder(), tqdm_class=Bar)
