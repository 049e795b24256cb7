"""Where in a file the coded image lies, apart from the metadata that other programs rewrite."""

import re
import struct
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from io import SEEK_END, BytesIO
from itertools import islice
from types import MappingProxyType
from typing import Any, BinaryIO

from PIL import ExifTags
from PIL.TiffImagePlugin import ImageFileDirectory_v2 as Directory

from petrilens.vision.io.formats import Container, container_of
from petrilens.vision.io.opening import head_of

type Span = tuple[int, int]
"""An offset in the file and a length."""

MAX_DIRECTORIES = 64
"""TIFF directories read of one file. They may form a loop."""

MAX_SEGMENTS = 2**16
"""Segments and stray bytes read before a JPEG's first scan."""

_Tag = ExifTags.Base
_BLOCK = 2**20
_END_OF_JPEG = re.compile(rb"\xff\xd9")
_PANASONIC_RAW_OFFSET = 0x118


def image_data(file: BinaryIO) -> Iterator[bytes]:
    """The coded image in blocks, or the whole file where its structure is unknown or damaged."""
    container = container_of(head_of(file))
    size = file.seek(0, SEEK_END)
    try:
        spans = list(_FINDERS[container](file, size)) if container in _FINDERS else []
    except struct.error, SyntaxError, ValueError, TypeError, LookupError, OverflowError:
        spans = []
    if not 0 < sum(length for _, length in spans) <= size:
        spans = [(0, size)]
    for offset, length in spans:
        for start in range(offset, min(offset + length, size), _BLOCK):
            yield read_span(file, (start, min(_BLOCK, offset + length - start)))


def read_span(file: BinaryIO, span: Span) -> bytes:
    """The bytes of a span."""
    file.seek(span[0])
    return file.read(span[1])


def _unpack(file: BinaryIO, offset: int, layout: str) -> tuple[Any, ...]:
    return struct.unpack(layout, read_span(file, (offset, struct.calcsize(layout))))


def _jpeg(file: BinaryIO, size: int) -> Iterator[Span]:
    """Tables and scans of the first image. What follows it, editors often drop."""
    offset = 2
    for _ in range(MAX_SEGMENTS):
        lead, marker, length = _unpack(file, offset, ">BBH")
        if lead != 0xFF or marker == 0xFF:
            offset += 1
        elif marker == 0xDA:
            yield offset, _end_of_jpeg(file, offset, size) - offset
            return
        else:
            if not 0xE0 <= marker <= 0xFE:
                yield offset, length + 2
            offset += length + 2
    raise ValueError("no scan")


def _end_of_jpeg(file: BinaryIO, offset: int, size: int) -> int:
    for start in range(offset, size, _BLOCK):
        if found := _END_OF_JPEG.search(read_span(file, (start, _BLOCK + 1))):
            return start + found.start()
    return size


def _png_chunks(file: BinaryIO) -> Iterator[tuple[bytes, Span]]:
    offset, name = 8, b""
    while name != b"IEND":
        length, name = _unpack(file, offset, ">I4s")
        if not name.isalpha():
            raise ValueError("not a chunk")
        yield name, (offset + 8, length)
        offset += length + 12


def _png(file: BinaryIO, size: int) -> Iterator[Span]:
    return (
        span for name, span in _png_chunks(file) if name in (b"IHDR", b"PLTE", b"tRNS", b"IDAT")
    )


def _webp(file: BinaryIO, size: int) -> Iterator[Span]:
    offset = 12
    while offset + 8 <= size:
        name, length = _unpack(file, offset, "<4sI")
        if not name[:1].isalpha():
            return
        if name in (b"VP8 ", b"VP8L", b"ALPH", b"ANMF"):
            yield offset + 8, length
        offset += 8 + length + length % 2


def _gif(file: BinaryIO, size: int) -> Iterator[Span]:
    """The palette and the frames, without the extension blocks."""

    def palette_length(offset: int) -> int:
        (flags,) = _unpack(file, offset, "B")
        return 6 << (flags & 7) if flags & 0x80 else 0

    offset = 13 + palette_length(10)
    yield 6, offset - 6
    while (kind := read_span(file, (offset, 1))) in (b"!", b","):
        end = offset + (2 if kind == b"!" else 11 + palette_length(offset + 9))
        while length := _unpack(file, end, "B")[0]:
            end += length + 1
        if kind == b",":
            yield offset, end - offset
        offset = end + 1


def _tiff_directory(file: BinaryIO, offset: int | None = None) -> Directory:
    """The first directory, or that at `offset`, also under a camera maker's own signature."""
    head = head_of(file)
    signature = {b"II": b"II*\0", b"MM": b"MM\0*"}[head[:2]]
    directory = Directory(head[:16] if b"+" in head[2:4] else signature + head[4:8])
    file.seek(directory.next if offset is None else offset)
    directory.load(file)
    return directory


def tiff_directories(file: BinaryIO) -> Iterator[Directory]:
    """The chain of directories and their SubIFDs."""
    waiting: list[int | None] = [None]
    for offset in islice(waiting, MAX_DIRECTORIES):
        directory = _tiff_directory(file, offset)
        children = [*_numbers(directory.get(_Tag.SubIFDs)), directory.next]
        waiting += [child for child in children[:MAX_DIRECTORIES] if child and child not in waiting]
        yield directory


def _numbers(value: object) -> tuple[int, ...]:
    values = value if isinstance(value, tuple) else (value,)
    return tuple(number for number in values if isinstance(number, int))


def _tiff(file: BinaryIO, size: int) -> Iterator[Span]:
    for tags in tiff_directories(file):
        if head_of(file).startswith(b"IIU") and _PANASONIC_RAW_OFFSET in tags:
            yield tags[_PANASONIC_RAW_OFFSET], size - tags[_PANASONIC_RAW_OFFSET]
            return
        offsets = tags.get(_Tag.StripOffsets) or tags.get(_Tag.TileOffsets)
        lengths = tags.get(_Tag.StripByteCounts) or tags.get(_Tag.TileByteCounts)
        yield from zip(_numbers(offsets), _numbers(lengths), strict=True)


def boxes(file: BinaryIO, span: Span) -> Iterator[tuple[bytes, Span]]:
    """The name and content of each ISO media box in a span."""
    offset, end = span[0], span[0] + span[1]
    while offset + 8 <= end:
        length, name = _unpack(file, offset, ">I4s")
        header = 16 if length == 1 else 8
        length = _unpack(file, offset + 8, ">Q")[0] if length == 1 else length or end - offset
        if not header <= length <= end - offset:
            return
        yield name, (offset + header, length - header)
        offset += length


def _cr3(file: BinaryIO, size: int) -> Iterator[Span]:
    yield dict(boxes(file, (0, size)))[b"mdat"]


def jxl_codestream(file: BinaryIO, size: int) -> Iterator[Span]:
    """The parts of a JPEG XL's codestream, which lies bare or in boxes."""
    if head_of(file).startswith(b"\xff"):
        yield 0, size
        return
    for name, (offset, length) in boxes(file, (0, size)):
        if name in (b"jxlc", b"jxlp"):
            index = 4 if name == b"jxlp" else 0
            yield offset + index, length - index


def _media_data(file: BinaryIO, size: int) -> Iterator[Span]:
    """The frames of an MP4 or QuickTime video."""
    if head_of(file)[4:8] == b"ftyp":
        yield from (span for name, span in boxes(file, (0, size)) if name == b"mdat")


def movie_seconds(file: BinaryIO) -> float | None:
    """The length that an MP4 or QuickTime video's header states, far sooner than FFmpeg tells."""
    with suppress(KeyError, ZeroDivisionError, struct.error):
        movie = dict(islice(boxes(file, (0, file.seek(0, SEEK_END))), MAX_DIRECTORIES))[b"moov"]
        offset, _ = dict(boxes(file, movie))[b"mvhd"]
        is_long = _unpack(file, offset, "B")[0]
        scale, ticks = _unpack(file, offset, ">20xIQ" if is_long else ">12xII")
        return float(ticks / scale) or None
    return None


def png_code_points(file: BinaryIO) -> bytes:
    """The content of a PNG's `cICP` chunk, if it has one."""
    for name, span in _png_chunks(file):
        if name in (b"cICP", b"IDAT"):
            return read_span(file, (span[0], 2)) if name == b"cICP" else b""
    return b""


def _raf(file: BinaryIO, size: int) -> Iterator[Span]:
    yield _unpack(file, 100, ">II")


def _heif(file: BinaryIO, size: int) -> Iterator[Span]:
    """The coded items of a HEIC or AVIF. Exif and XMP are items too, in the same box."""
    offset, length = dict(boxes(file, (0, size)))[b"meta"]
    meta = dict(boxes(file, (offset + 4, length - 4)))
    offset, length = meta[b"iinf"]
    header = 8 if _unpack(file, offset, "B")[0] else 6
    coded = set()
    for _, (start, _) in boxes(file, (offset + header, length - header)):
        layout = ">4xH2x4s" if _unpack(file, start, "B")[0] == 2 else ">4xI2x4s"
        item, kind = _unpack(file, start, layout)
        if kind in (b"hvc1", b"av01"):
            coded.add(item)
    locations = sorted(_item_locations(read_span(file, meta[b"iloc"])))
    yield from (span for item, span in locations if item in coded)


def _item_locations(box: bytes) -> Iterator[tuple[int, Span]]:
    """Each extent in an `iloc` box that is given as a place in the file."""
    stream = BytesIO(box)

    def number(width: int) -> int:
        data = stream.read(width)
        if len(data) < width:
            raise ValueError("the box is cut short")
        return int.from_bytes(data)

    version = number(4) >> 24
    offset_width, length_width = divmod(number(1), 16)
    base_width, index_width = divmod(number(1), 16)
    id_width = 4 if version == 2 else 2
    for _ in range(number(id_width) if length_width else 0):
        item, method = number(id_width), number(2 if version else 0) & 15
        number(2)
        base = number(base_width)
        for _ in range(number(2)):
            number(index_width if version else 0)
            span = base + number(offset_width), number(length_width)
            if method == 0:
                yield item, span


_FINDERS: Mapping[Container | None, Callable[[BinaryIO, int], Iterator[Span]]] = MappingProxyType(
    {
        "jpeg": _jpeg,
        "png": _png,
        "webp": _webp,
        "gif": _gif,
        "heif": _heif,
        "tiff": _tiff,
        "raw": _tiff,
        "cr3": _cr3,
        "raf": _raf,
        "jxl": jxl_codestream,
        None: _media_data,
    }
)
