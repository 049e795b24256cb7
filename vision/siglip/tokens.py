"""The transformer's tokens: how photos and texts become them, and how similar ones merge."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from safetensors import safe_open
from sentencepiece import SentencePieceProcessor

from petrilens.progress import Progress
from petrilens.vision.sight import SIDE, Floats, Pixels
from petrilens.vision.siglip.checkpoint import SIGLIP, TOKENIZER, WEIGHTS

LAYERS = 12
PATCH = 16

STAGES = ((range(4), 196), (range(4, 6), 156), (range(6, 8), 126), (range(8, LAYERS), 106))
"""The image tower's layers, and how many tokens they work on. Merging saves a quarter."""

TEXT_LENGTH = 64
PAD, END = 0, 1


def model_pixels(pixels: Pixels) -> Pixels:
    """A photo stretched to the square that the model takes, as (224, 224, 3)."""
    size = (SIDE * PATCH,) * 2
    return np.asarray(Image.fromarray(pixels).resize(size, Image.Resampling.BILINEAR))


def patch_rows(pixels: Pixels) -> Floats:
    """A batch of one photo with a row of pixel values for each patch, as (1, 196, 768)."""
    patches = model_pixels(pixels).reshape(SIDE, PATCH, SIDE, PATCH * 3).swapaxes(1, 2)
    return patches.astype(np.float32, order="C").reshape(1, SIDE * SIDE, -1)


def merge(tokens: Floats, owners: NDArray[np.intp], count: int) -> tuple[Floats, NDArray[np.intp]]:
    """At most `count` tokens (tokens, DIMENSIONS), merged by Ward's rule, and their `owners`.

    `owners` (196,) gives each patch's token. Plain sky shrinks to a few tokens, while a small bird
    in it keeps its own.
    """
    from scipy.cluster.hierarchy import fcluster, linkage

    products = tokens @ tokens.T
    squares = np.diag(products)
    distances = np.sqrt(np.maximum(squares[:, None] + squares - 2 * products, 0))
    pairs = distances[owners][:, owners][_UPPER]
    groups = fcluster(linkage(pairs, "ward"), count, "maxclust").astype(np.intp) - 1
    shares = np.zeros((groups.max() + 1, len(tokens)), np.float32)
    np.add.at(shares, (groups, owners), 1)
    return (shares / shares.sum(axis=1, keepdims=True)) @ tokens, groups


_UPPER = np.triu_indices(SIDE * SIDE, 1)


class TextTokens:
    """Tokenises text. It reads single rows of the embedding table, half of the checkpoint."""

    def __init__(self, progress: Progress) -> None:
        self._weights = SIGLIP.fetch(WEIGHTS, progress)
        pieces = SIGLIP.fetch(TOKENIZER, progress).read_bytes()
        self._pieces = SentencePieceProcessor(model_proto=pieces)

    def ids(self, text: str) -> list[int]:
        """The text's token ids, in lower case and padded to 64, as the model was trained."""
        ids = [*self._pieces.encode(text.lower())[: TEXT_LENGTH - 1], END]
        return ids + [PAD] * (TEXT_LENGTH - len(ids))

    def rank(self, word: str) -> int | None:
        """The id of a word that is a single token. The commoner a word, the lower its id."""
        first, *more = self._pieces.encode(f" {word}")
        return None if more else int(first)

    def embed(self, text: str) -> Floats:
        """The text tower's input for a batch of one text, as (1, TEXT_LENGTH, DIMENSIONS)."""
        with safe_open(self._weights, "numpy") as tensors:
            table = tensors.get_slice("text_model.embeddings.token_embedding.weight")
            positions = tensors.get_tensor("text_model.embeddings.position_embedding.weight")
            rows = np.concatenate([table[piece : piece + 1] for piece in self.ids(text)])
        return np.asarray(rows + positions)[None]
