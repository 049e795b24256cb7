"""The int8 towers against the original model in transformers.

Usage: uv run --group reference python benchmarks/fidelity.py
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from figures import Figure, main
from PIL import Image
from transformers import AutoModel, AutoProcessor

from petrilens.progress import silent
from petrilens.train.features import embed_file
from petrilens.vision.sight import unit
from petrilens.vision.siglip.checkpoint import SIGLIP, WEIGHTS
from petrilens.vision.siglip.text import PROMPT, embed_query

EACH = 25
FOLDERS = ("animals", "corel5k/test/images", "msrc21/test/images", "siftflow/test/images")
"""None of their photos set the int8 ranges."""

PHRASES = (
    "the lion", "the snow-capped mountain", "a red kite over the dunes", "the kitchen",
    "two children on a swing", "the pedestrian crossing", "un chat noir", "ein Zug im Schnee",
)  # fmt: skip


@torch.no_grad()
def run(data: Path) -> Iterator[Figure]:
    from huggingface_hub import snapshot_download

    SIGLIP.fetch(WEIGHTS, silent)
    folder = snapshot_download(SIGLIP.repository, revision=SIGLIP.revision, local_dir=SIGLIP.folder)
    model, processor = AutoModel.from_pretrained(folder), AutoProcessor.from_pretrained(folder)
    cosines = []
    for name in FOLDERS:
        photos = sorted((data / name).rglob("*.jp*g"))
        for photo in photos[:: len(photos) // EACH][:EACH]:
            inputs = processor(images=Image.open(photo).convert("RGB"), return_tensors="pt")
            original = model.vision_model(inputs["pixel_values"]).pooler_output[0].numpy()
            cosines.append(unit(original) @ unit(embed_file(photo).vector))
    yield Figure(f"Image tower, {len(cosines)} photos: mean cosine", np.mean(cosines), least=0.99)
    yield Figure(f"Image tower, {len(cosines)} photos: least cosine", np.min(cosines))
    texts = [PROMPT.format(phrase).lower() for phrase in PHRASES]
    inputs = processor(text=texts, padding="max_length", max_length=64, return_tensors="pt")
    originals = unit(model.text_model(inputs["input_ids"]).pooler_output.numpy())
    cosines = np.vecdot(originals, np.array([embed_query(phrase) for phrase in PHRASES]))
    yield Figure(f"Text tower, {len(cosines)} phrases: mean cosine", cosines.mean(), least=0.99)


if __name__ == "__main__":
    main(run, __doc__)
