"""The SigLIP 2 checkpoint, and the folder of what is built from it."""

from pathlib import Path

from petrilens.cache.downloads import PinnedFile
from petrilens.vision.checkpoints import Checkpoint
from petrilens.vision.sight import MODEL

WEIGHTS = "model.safetensors"
TOKENIZER = "tokenizer.model"

SIGLIP = Checkpoint(
    "google/siglip2-base-patch16-224",
    "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    (
        PinnedFile(
            WEIGHTS, 1500800904, "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b"
        ),
        PinnedFile(
            TOKENIZER, 4241003, "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2"
        ),
    ),
)


def built_folder() -> Path:
    """Where everything that is derived from the checkpoint is kept."""
    return SIGLIP.folder / f"built-{MODEL.rpartition('/')[2]}"
