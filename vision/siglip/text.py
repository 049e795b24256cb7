"""The text tower: phrases as vectors in the space of the photos."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache, partial

import numpy as np

from petrilens.cache.built import load_built
from petrilens.progress import Progress, silent
from petrilens.vision.sight import DIMENSIONS, Floats, unit
from petrilens.vision.siglip.checkpoint import built_folder
from petrilens.vision.siglip.phrase_cache import cached_vectors
from petrilens.vision.siglip.tokens import TextTokens

PROMPT = "a photo of {}."
ARTICLES = ("a ", "an ", "the ")


def embed_prompts(looks: Sequence[str], progress: Progress = silent) -> Floats:
    """Unit vectors (phrases, DIMENSIONS) for noun phrases of the knowledge. They are cached.

    Each gets an article: to the model, "a photo of pebble" shows a cat called Pebble.
    """
    phrases = [look if look.lower().startswith(ARTICLES) else f"the {look}" for look in looks]
    return embed_phrases(phrases, progress)


def embed_phrases(phrases: Sequence[str], progress: Progress = silent) -> Floats:
    """What `embed_query` gives for each phrase, as (phrases, DIMENSIONS). They are cached."""
    prompts = [PROMPT.format(phrase) for phrase in phrases]
    vectors = cached_vectors(built_folder() / "phrases.sqlite", prompts, partial(_embed, progress))
    return unit(np.array([vectors[prompt] for prompt in prompts]).reshape(-1, DIMENSIONS))


def embed_query(text: str, progress: Progress = silent) -> Floats:
    """The unit vector (DIMENSIONS,) of a search, as it was typed. It is never kept on disk."""
    _tower().load(progress)
    return _recent_query(text)


@lru_cache(maxsize=256)
def _recent_query(text: str) -> Floats:
    return unit(_tower().load(silent)(PROMPT.format(text)))


def word_rank(word: str, progress: Progress = silent) -> int | None:
    """How rare a word is, if the tokenizer has it whole, as it has those of many languages."""
    return _tower().tokens(progress).rank(word)


def _embed(progress: Progress, prompts: Sequence[str]) -> Iterator[tuple[str, Floats]]:
    """One prompt a call: in a batch, int8 rounding would make each depend on the others."""
    if not prompts:
        return
    tower = _tower().load(progress)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for done, pair in enumerate(zip(prompts, pool.map(tower, prompts), strict=True), 1):
            progress("Learning what the concepts look like", done, len(prompts))
            yield pair


class _TextTower:
    """The model, which the first thread that needs it loads."""

    def __init__(self) -> None:
        self._loading = threading.RLock()
        self._tokens: TextTokens | None = None
        self._embed: Callable[[str], Floats] | None = None

    def tokens(self, progress: Progress) -> TextTokens:
        """The tokenizer."""
        with self._loading:
            self._tokens = self._tokens or TextTokens(progress)
            return self._tokens

    def load(self, progress: Progress) -> Callable[[str], Floats]:
        """The function from a prompt to its vector (DIMENSIONS,)."""
        from petrilens.vision.runtime import Session

        def build() -> list[bytes]:
            from petrilens.vision.siglip.build import build_text_tower

            return [build_text_tower(progress)]

        with self._loading:
            if self._embed is None:
                (session,) = load_built([built_folder() / "text.onnx"], build, Session)
                tokens = self.tokens(progress)
                self._embed = lambda prompt: session(tokens=tokens.embed(prompt))["out"][0]
            return self._embed


@cache
def _tower() -> _TextTower:
    return _TextTower()
