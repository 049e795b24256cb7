"""The text tower: phrases as vectors in the space of the photos."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np

from petrilens.progress import Progress, silent
from petrilens.vision.sight import DIMENSIONS, Floats, unit
from petrilens.vision.siglip.checkpoint import built, built_folder

PROMPT = "a photo of {}."
ARTICLES = ("a ", "an ", "the ")

_loading = threading.Lock()
_towers: list[Callable[[str], Floats]] = []


def embed_prompts(looks: Sequence[str], progress: Progress = silent) -> Floats:
    """A unit vector for each noun phrase of the knowledge.

    They are kept in the cache, so the model reads each once, and carries on where it was
    interrupted. Each gets an article: to the model, "a photo of pebble" shows a cat called Pebble.
    """
    phrases = [look if look.lower().startswith(ARTICLES) else f"the {look}" for look in looks]
    prompts = [PROMPT.format(phrase) for phrase in phrases]
    vectors = _remembered(prompts, progress)
    return unit(np.array([vectors[prompt] for prompt in prompts]).reshape(-1, DIMENSIONS))


def embed_query(text: str, progress: Progress = silent) -> Floats:
    """The unit vector of what someone searches for, as it was typed. It is not kept."""
    return unit(_tower(progress)(PROMPT.format(text)))


def _remembered(prompts: Sequence[str], progress: Progress) -> dict[str, Floats]:
    built_folder().mkdir(parents=True, exist_ok=True)
    path = built_folder() / "phrases.sqlite"
    with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as cache:
        cache.execute("CREATE TABLE IF NOT EXISTS phrases (prompt TEXT PRIMARY KEY, vector BLOB)")
        rows = cache.execute("SELECT prompt, vector FROM phrases")
        vectors = {prompt: np.frombuffer(blob, np.float32) for prompt, blob in rows}
        for prompt, vector in _embed(sorted(set(prompts) - vectors.keys()), progress):
            vectors[prompt] = vector
            cache.execute("INSERT OR IGNORE INTO phrases VALUES (?, ?)", (prompt, vector.tobytes()))
    return vectors


def _embed(prompts: Sequence[str], progress: Progress) -> Iterator[tuple[str, Floats]]:
    """One prompt a call: in a batch, int8 rounding would make each depend on the others."""
    if not prompts:
        return
    tower = _tower(progress)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for done, pair in enumerate(zip(prompts, pool.map(tower, prompts), strict=True), 1):
            progress("Learning what the concepts look like", done, len(prompts))
            yield pair


def _tower(progress: Progress) -> Callable[[str], Floats]:
    """The model, loaded once a process."""
    from petrilens.vision.runtime import Session
    from petrilens.vision.siglip.tokens import TextTokens

    def build() -> None:
        from petrilens.vision.siglip.build import build_text_tower

        build_text_tower(progress)

    with _loading:
        if not _towers:
            session, tokens = Session(built("text.onnx", build)), TextTokens(progress)
            _towers.append(lambda prompt: session(tokens=tokens.embed(prompt))["out"][0])
        return _towers[0]
