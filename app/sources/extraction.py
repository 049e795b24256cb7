"""The work on one photo, from its file to its regions. The same code runs on threads and Dask."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from types import MappingProxyType

from petrilens.errors import PetrilensError
from petrilens.inference.findings import Examples
from petrilens.inference.reasoner import Reasoner
from petrilens.kb.knowledge import Knowledge
from petrilens.progress import Progress, silent
from petrilens.vision.io.decoding import read_picture
from petrilens.vision.regions.grouping import draw_regions
from petrilens.vision.regions.ncut import classic_regions
from petrilens.vision.sight import PatchEmbeddings, RegionFeatures, Setting
from petrilens.vision.siglip.encoder import ImageEncoder
from petrilens.vision.siglip.text import embed_prompts

_loading = threading.Lock()
_encoders: list[ImageEncoder] = []


def _encoder(progress: Progress = silent) -> ImageEncoder:
    """The model, loaded once a process."""
    with _loading:
        if not _encoders:
            _encoders.append(ImageEncoder(progress))
        return _encoders[0]


def build_reasoner(
    knowledge: Knowledge,
    examples: Mapping[str, Examples] = MappingProxyType({}),
    *,
    appearance: bool,
    progress: Progress = silent,
) -> Reasoner:
    """Without `appearance` the concepts' looks are left out, and no model is needed."""
    concepts = knowledge.concepts.values() if appearance else ()
    looks = sorted({look for concept in concepts for look in concept.looks})
    vectors = embed_prompts(looks, progress) if looks else ()
    return Reasoner(knowledge, dict(zip(looks, vectors, strict=True)), examples)


@dataclass(frozen=True)
class Observation:
    features: RegionFeatures
    width: int
    height: int
    taken: datetime | None


@dataclass(frozen=True)
class Embedder:
    """Looks at a photo with the model alone."""

    def prepare(self, progress: Progress = silent) -> None:
        _encoder(progress)

    def __call__(self, path: Path) -> PatchEmbeddings:
        return _encoder().embed(read_picture(path).pixels)


def see(embeddings: PatchEmbeddings, reasoner: Reasoner) -> RegionFeatures:
    """Patches are scored first and grouped after, so that regions follow what is known."""
    return draw_regions(embeddings, reasoner.patch_scores(embeddings), reasoner.stuff)


@dataclass(frozen=True)
class Observer:
    """Sees a photo in one setting."""

    setting: Setting
    reasoner: Reasoner

    def __post_init__(self) -> None:
        if self.setting == "classic" and not self.reasoner.knows_classic:
            raise PetrilensError(
                "--classic recognises only what it was trained on, and nothing is trained; "
                "run `petrilens load --classic DATASET` first"
            )

    def prepare(self, progress: Progress = silent) -> None:
        if self.setting == "default":
            _encoder(progress)

    def __call__(self, path: Path) -> Observation:
        picture = read_picture(path)
        if self.setting == "classic":
            features = classic_regions(picture.pixels)
        else:
            features = see(_encoder().embed(picture.pixels), self.reasoner)
        return Observation(features, picture.width, picture.height, picture.taken)
