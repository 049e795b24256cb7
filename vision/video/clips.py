"""An open video, its frames as upright sRGB pictures, and what it says of itself."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import takewhile
from typing import BinaryIO

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition

from petrilens.errors import UnreadablePhotoError
from petrilens.vision.io.hdr import CodePoints, as_srgb
from petrilens.vision.io.metadata import Metadata
from petrilens.vision.io.opening import check_size, head_of
from petrilens.vision.sight import Picture

MAX_HOURS = 12
"""The longest video that is read."""

MAX_READING_SECONDS = 120
"""How long one pass over a video may take. It bounds a file that misstates its length."""

# FFmpeg also knows playlists, which would have it open other files and addresses.
_DEMUXERS = "mov,matroska,avi,mpegts,mpeg,mpegvideo,asf,flv,ogg,dv"
_OPTIONS = (("format_whitelist", _DEMUXERS), ("protocol_whitelist", "none"))
_QUICKTIME_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free")
_THREADS = 2
_UNSPECIFIED, _BT_709 = 2, 1
_HD_ROWS = 720


class Clip:
    """The main picture stream of a video. Its times are seconds from its first frame."""

    def __init__(self, container: InputContainer) -> None:
        streams = [
            stream
            for stream in container.streams.video
            if Disposition.attached_pic not in stream.disposition and stream.cctx
        ]
        if not streams:
            raise UnreadablePhotoError("a video with no picture, or in a codec that FFmpeg lacks")
        self._container = container
        self._stream = stream = max(streams, key=lambda one: one.cctx.width * one.cctx.height)
        check_size(stream.cctx.width, stream.cctx.height)
        stream.cctx.thread_type, stream.cctx.thread_count = "AUTO", _THREADS
        stream.cctx.options = {"skip_loop_filter": "all"}  # Its blocks vanish in a small picture.
        self._tick, self._start = float(stream.time_base or 1), stream.start_time or 0
        self._deadline = time.monotonic() + MAX_READING_SECONDS
        stated = (stream.duration or 0) * self._tick or (container.duration or 0) / av.time_base
        self.duration = _within_limit(max(stated, 0))
        """It is 0 where the file does not state it."""

    def packets(self, start: float | None = None) -> Iterator[av.Packet[av.VideoStream]]:
        """Yield the coded frames, from the key frame before `start`, up to the first damage."""
        with suppress(av.FFmpegError):
            if start is not None:
                self._container.seek(self._start + int(start / self._tick), stream=self._stream)
            for packet in self._container.demux(self._stream):
                if time.monotonic() > self._deadline:
                    raise UnreadablePhotoError(
                        f"a video that takes over the limit of {MAX_READING_SECONDS} s to read"
                    )
                if packet.size:
                    yield packet

    def time_of(self, item: av.Packet[av.VideoStream] | av.VideoFrame) -> float:
        """When a frame is shown."""
        ticks = item.dts if item.pts is None else item.pts
        return _within_limit(max((ticks or 0) - self._start, 0) * self._tick)

    def decoded(self, packets: Iterable[av.Packet[av.VideoStream]]) -> Iterator[av.VideoFrame]:
        """Yield the frames of packets that start at a key frame, less those that none refers to."""
        codec = self._stream.cctx
        codec.skip_frame = "NONREF"
        try:
            for packet in packets:
                with suppress(av.FFmpegError):
                    yield from codec.decode(packet)
            with suppress(av.FFmpegError):
                yield from codec.decode(None)
        finally:
            codec.flush_buffers()

    def key_frames(self, keys: Sequence[av.Packet[av.VideoStream]]) -> list[av.VideoFrame]:
        """The frames of some key packets, in order. Together they are decoded on several cores."""
        frames = sorted(self.decoded(keys), key=self.time_of) if keys else []
        if len(frames) < len(keys) > 1:  # A decoder may drop frames whose neighbours it missed.
            return [frame for key in keys for frame in self.decoded([key])]
        return frames

    def key_frame(self, start: float) -> av.VideoFrame | None:
        """The key frame before a time, or in a file without an index the one after it."""
        keys = (packet for packet in self.packets(start) if packet.is_keyframe)
        return next((frame for key in keys for frame in self.key_frames([key])), None)

    def frames_until(self, end: float) -> Iterator[av.VideoFrame]:
        """Yield the frames from the start."""
        return self.decoded(takewhile(lambda one: self.time_of(one) <= end, self.packets(0)))

    def picture(self, frame: av.VideoFrame, min_side: int) -> Picture:
        """A frame as a player shows it, reduced to a shorter side of `min_side`."""
        stretch = float(self._stream.sample_aspect_ratio or 1)
        width, height = max(round(frame.width * stretch), 1), frame.height
        scale = min(min_side / min(width, height), 1)
        colours = CodePoints(frame.color_primaries, frame.color_trc)
        is_hd = frame.colorspace == _UNSPECIFIED and min(frame.width, height) >= _HD_ROWS
        if is_hd:  # Players assume this, and FFmpeg assumes the colours of standard definition.
            frame.colorspace = _BT_709
        pixels = frame.reformat(
            max(round(width * scale), 1),
            max(round(height * scale), 1),
            "rgb24" if colours.is_srgb else "rgb48le",
            interpolation="AREA",
            threads=1,
        ).to_ndarray()
        if not colours.is_srgb:
            pixels = as_srgb(pixels.astype(np.float32) / 65535, colours)
        quarters = round(frame.rotation / 90)
        size = (height, width) if quarters % 2 else (width, height)
        upright = np.ascontiguousarray(np.rot90(pixels, quarters), np.uint8)
        return Picture(upright, *size, self.duration)


@contextmanager
def open_clip(file: BinaryIO) -> Iterator[Clip]:
    """The video in an open file."""
    with _opened(file) as container:
        yield Clip(container)


def video_metadata(file: BinaryIO) -> Metadata:
    """A video's XMP and tags. These are in lower case, and lose their maker's prefix."""
    with _opened(file) as container:
        tags = {
            name.lower().removeprefix("com.apple.quicktime.").removeprefix("com.android."): text
            for name, text in container.metadata.items()
        }
    return Metadata(tags.pop("xmp", "").encode(), video=tags)


def _opened(file: BinaryIO) -> InputContainer:
    options = dict(_OPTIONS) | (
        {"export_xmp": "1"} if head_of(file)[4:8] in _QUICKTIME_BOXES else {}
    )
    file.seek(0)
    try:
        return av.open(file, "r", container_options=options)
    except av.FFmpegError, OSError:
        raise UnreadablePhotoError(
            "not a video in a supported format, or it is damaged or cut short"
        ) from None


def _within_limit(seconds: float) -> float:
    if seconds > MAX_HOURS * 3600:
        raise UnreadablePhotoError(f"a video longer than the limit of {MAX_HOURS} hours")
    return seconds
