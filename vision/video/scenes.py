"""Choosing a video's frames: one for each scene, and one that stands for the whole."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, chain, groupby, pairwise, tee
from operator import itemgetter

import av
import numpy as np

from petrilens.errors import UnreadablePhotoError
from petrilens.vision.sight import Floats, Picture
from petrilens.vision.video.clips import Clip

MIN_SCENES, SECONDS_A_SCENE, MAX_SCENES = 12, 2.5, 40
"""How many scenes a video may have. Beyond that, the one most like the one before it is dropped."""

SECONDS_APART = 0.5
"""How often a frame is looked at, where all frames must be decoded anyway."""

SHORT_GROUP = 1.25
"""Seconds. Of frames that follow a key frame for no longer, only that one is decoded."""

MAX_SAMPLES = 300
"""A video of more seconds than this is looked at in so many key frames, evenly spread."""

NEW_SCENE = 24.0
"""How much the tenth of a sketch that changed most must change, on average, of 255."""

BLANK = 4.0
"""A sketch whose brightness spreads less is a fade or an empty card."""

_KEYS_AT_ONCE = 6
_SKETCH_SIDE = 16
_POSTER_SHARES = (0.35, 0.6, 0.85)
_POSTER_SECONDS = 10
_NO_FRAME = "a damaged video: no frame of it can be decoded"


@dataclass(frozen=True, eq=False)
class Scene:
    """The first frame that was seen of a scene, `at` so many seconds."""

    at: float
    picture: Picture
    sketch: Floats


def scenes(clip: Clip, min_side: int) -> list[Scene]:
    """A frame for each change of scene, in order. Only these are ever held in memory."""
    found: list[Scene] = []
    decodes, most = (
        False,
        np.clip(clip.duration / SECONDS_A_SCENE or MAX_SCENES, MIN_SCENES, MAX_SCENES),
    )
    for frame in _samples(clip):
        decodes, sketch = True, _sketch(frame)
        if _is_blank(sketch) or (found and _change(found[-1].sketch, sketch) < NEW_SCENE):
            continue
        found.append(Scene(clip.time_of(frame), clip.picture(frame, min_side), sketch))
        if len(found) > most:
            del found[1 + int(np.argmin([_change(a.sketch, b.sketch) for a, b in pairwise(found)]))]
    if not decodes:
        raise UnreadablePhotoError(_NO_FRAME)
    return found


def poster(clip: Clip, min_side: int) -> Picture:
    """The frame that stands for a video: a key frame near its first third that is not blank."""
    duration = clip.duration or max(map(clip.time_of, clip.packets()), default=0)
    keys = filter(None, (clip.key_frame(share * duration) for share in _POSTER_SHARES))
    early = (frame for end in [_POSTER_SECONDS] for frame in clip.frames_until(end))
    chosen = None
    for frame in chain(keys, _spaced(clip, early, SECONDS_APART * 2)):
        chosen = frame
        if not _is_blank(_sketch(frame)):
            break
    if chosen is None:
        raise UnreadablePhotoError(_NO_FRAME)
    return replace(clip.picture(chosen, min_side), duration=duration)


def _samples(clip: Clip) -> Iterator[av.VideoFrame]:
    if clip.duration <= MAX_SAMPLES:
        return _spaced(clip, _in_order(clip), SECONDS_APART)
    times = np.linspace(0, clip.duration, MAX_SAMPLES, endpoint=False)
    return _spaced(clip, filter(None, map(clip.key_frame, times)), SECONDS_APART)


def _in_order(clip: Clip) -> Iterator[av.VideoFrame]:
    """Yield the key frames, and the others only where key frames are far apart."""
    packets, marks = tee(clip.packets())
    numbers = accumulate(int(packet.is_keyframe) for packet in marks)
    last = -SECONDS_APART
    keys: list[av.Packet[av.VideoStream]] = []
    for _, numbered in groupby(zip(numbers, packets, strict=True), itemgetter(0)):
        group = map(itemgetter(1), numbered)
        held = [next(group)]
        start = clip.time_of(held[0])
        for packet in group:
            held.append(packet)
            if abs(clip.time_of(packet) - start) > SHORT_GROUP:
                yield from clip.key_frames(keys)
                keys.clear()
                yield from clip.decoded(chain(held, group))
                break
        else:
            if abs(start - last) >= SECONDS_APART:
                last = start
                keys.append(held[0])
        if len(keys) == _KEYS_AT_ONCE:
            yield from clip.key_frames(keys)
            keys.clear()
    yield from clip.key_frames(keys)


def _spaced(clip: Clip, frames: Iterator[av.VideoFrame], gap: float) -> Iterator[av.VideoFrame]:
    last = -gap
    for frame in frames:
        if abs((now := clip.time_of(frame)) - last) >= gap:
            last = now
            yield frame


def _sketch(frame: av.VideoFrame) -> Floats:
    """(cells, 3): the frame's colours on a coarse grid."""
    small = frame.reformat(_SKETCH_SIDE, _SKETCH_SIDE, "rgb24", interpolation="AREA", threads=1)
    return small.to_ndarray().reshape(-1, 3).astype(np.float32)


def _is_blank(sketch: Floats) -> bool:
    return bool(sketch.std(axis=0).max() < BLANK)


def _change(before: Floats, after: Floats) -> float:
    changes = np.sort(np.abs(after - before).max(axis=1))
    return float(changes[-len(changes) // 10 :].mean())
