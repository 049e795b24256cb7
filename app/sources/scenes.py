"""The embeddings of a frame from each of a video's scenes, as a source."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from petrilens.sources.contract import PhotoFile, Properties, Source
from petrilens.sources.embeddings import Embeddings
from petrilens.vision.sight import DIMENSIONS, PatchEmbeddings, PhotoEmbeddings, unit

if TYPE_CHECKING:
    from petrilens.inference.recognisers.ensemble import Recognisers
    from petrilens.inference.recognisers.evidence import Evidence

SAME_SCENE = 0.96
"""The cosine from which a frame shows nothing that an earlier one did not."""

FRAME_SIDE = 224
FRAME_RANK = 16
"""The directions that are kept of a frame's patches: half as many as of a photo's."""

_THREADS = 2

IN_A_SCENE = "appears in a scene"


@dataclass(frozen=True)
class Frames:
    """Some frames of a video, and the second at which each is shown. A photo has none."""

    times: tuple[float, ...] = ()
    embeddings: tuple[PatchEmbeddings, ...] = ()


class Scenes(Source[Frames]):
    """A video has what any of its scenes has. The other sources see only one frame of it."""

    id = "scenes"
    version = "1"
    properties = ("scene_times", "scene_vectors", "scene_patches")
    supplementary = True

    def extract(self, photo: PhotoFile) -> Frames:
        if photo.picture.duration is None:
            return Frames()
        from petrilens.vision.io.opening import open_photo
        from petrilens.vision.siglip.encoder import shared_encoder
        from petrilens.vision.video.clips import open_clip
        from petrilens.vision.video.scenes import scenes

        with open_photo(photo.path) as file, open_clip(file) as clip:
            found = scenes(clip, FRAME_SIDE)
        kept: dict[float, PatchEmbeddings] = {}
        with ThreadPoolExecutor(_THREADS) as pool:
            embed = partial(shared_encoder().embed, rank=FRAME_RANK)
            frames = list(pool.map(embed, [scene.picture.pixels for scene in found]))
        for scene, frame in zip(found, frames, strict=True):
            if all(unit(frame.vector) @ unit(one.vector) < SAME_SCENE for one in kept.values()):
                kept[round(scene.at, 3)] = frame
        return Frames(tuple(kept), tuple(kept.values()))

    def pack(self, record: Frames) -> Properties:
        if not record.times:
            return dict.fromkeys(self.properties)
        return {
            "scene_times": np.array(record.times, "<f8").tobytes(),
            "scene_vectors": b"".join(frame.vector.tobytes() for frame in record.embeddings),
            "scene_patches": Embeddings().pack(PhotoEmbeddings(record.embeddings))["patches"],
        }

    def unpack(self, properties: Properties) -> Frames:
        if not (times := properties.get("scene_times")):
            return Frames()
        first = properties["scene_vectors"][:DIMENSIONS]
        frames = Embeddings().unpack({"patches": properties["scene_patches"], "vector": first})
        assert isinstance(frames, PhotoEmbeddings)
        return Frames(tuple(np.frombuffer(times, "<f8").tolist()), frames.parts)

    def evidence(self, record: Frames, recognisers: Recognisers) -> Evidence:
        evidence = recognisers.from_statements({})
        if not record.times:
            return evidence
        tokens = evidence.tokens
        for frame in frame_evidence(record, recognisers):
            np.maximum(tokens.photo, frame.tokens.highest(), out=tokens.photo)
            np.maximum(tokens.scenes, frame.tokens.scenes, out=tokens.scenes)
        places = np.flatnonzero(tokens.photo).tolist()
        return replace(evidence, relations=dict.fromkeys(places, IN_A_SCENE))


def frame_evidence(record: Frames, recognisers: Recognisers) -> list[Evidence]:
    """The evidence in each frame, as if it were a photo."""
    photos = (PhotoEmbeddings((frame,)) for frame in record.embeddings)
    return [recognisers.together([recognisers.from_embeddings(photo)]) for photo in photos]
