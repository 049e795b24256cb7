import random

import numpy as np
import pytest

from petrilens.vision.sight import DIMENSIONS
from petrilens.vision.siglip.phrase_cache import cached_vectors

VECTORS = {
    f"prompt {number}": np.random.default_rng(number).random(DIMENSIONS, np.float32)
    for number in range(6)
}


def read(path):
    """The prompts that had to be embedded."""
    asked = []

    def embed(prompts):
        asked.extend(prompts)
        return [(prompt, VECTORS[prompt]) for prompt in prompts]

    found = cached_vectors(path, VECTORS, embed)
    assert all(np.array_equal(found[prompt], vector) for prompt, vector in VECTORS.items())
    return asked


@pytest.mark.parametrize("seed", range(12))
def test_a_damaged_cache_never_gives_a_wrong_vector(tmp_path, seed):
    path, chance = tmp_path / "phrases.sqlite", random.Random(seed)
    assert read(path) == list(VECTORS)
    assert read(path) == []
    data = path.read_bytes()
    at = chance.randrange(len(data)) if seed else 0
    path.write_bytes(
        data[:at] + (b"" if seed % 3 == 1 else chance.randbytes(900) + data[at + 900 :])
    )
    read(path)
    assert read(path) == []
