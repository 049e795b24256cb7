"""JPEG XL: its header (ISO/IEC 18181-1), which imagecodecs does not show, and its pixels."""

from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO

import imagecodecs
from PIL import Image

from petrilens.vision.io.colour import from_samples
from petrilens.vision.io.containers import jxl_codestream, read_span
from petrilens.vision.io.hdr import CodePoints
from petrilens.vision.io.opening import check_size, room_for

type _Choices = tuple[tuple[int, int], ...]
"""The four ways of coding a number, each a base and a count of bits to add."""

_SIDE: _Choices = ((1, 9), (1, 13), (1, 18), (1, 30))
_ENUM: _Choices = ((0, 0), (1, 0), (2, 4), (18, 6))
_COORDINATE: _Choices = ((0, 19), (2**19, 19), (2**20, 20), (2**21, 21))
_RATIOS = ((1, 1), (12, 10), (4, 3), (3, 2), (16, 9), (5, 4), (2, 1))
_HEADER_BYTES = 4096
_CUSTOM = 2
_JXL_P3, _DISPLAY_P3 = 11, 12


@dataclass
class _Header:
    size: tuple[int, int]
    orientation: int = 1
    bits: int = 8
    is_lossy: bool = False
    colours: CodePoints | None = None


def read_jpeg_xl(data: bytes) -> Image.Image:
    """The upright first frame. Its `info` has its `code_points` and `original_orientation`."""
    header = _header(data)
    check_size(*header.size)
    # The decoder converts a lossy image's colours, but would only darken one that is HDR.
    converts = header.is_lossy and not (header.colours and header.colours.is_hdr)
    target = {"primaries": 1, "transfer": 13, "whitepoint": 1} if converts else {}
    with room_for(4 * header.size[0] * header.size[1]):
        samples = imagecodecs.jpegxl_decode(data, index=0, **target)  # type: ignore[arg-type]
        image = from_samples(samples, header.bits)
    image.info["code_points"] = None if converts else header.colours
    image.info["original_orientation"] = header.orientation
    return image


def jpeg_xl_orientation(data: bytes) -> int:
    """The Exif orientation that the decoder applies. An Exif block has no say in it."""
    return _header(data).orientation


class _Bits:
    def __init__(self, data: bytes) -> None:
        self._rest = int.from_bytes(data, "little")

    def __call__(self, count: int = 1) -> int:
        self._rest, value = divmod(self._rest, 1 << count)
        return value

    def number(self, choices: _Choices) -> int:
        base, count = choices[self(2)]
        return base + self(count)

    def size(self) -> tuple[int, int]:
        is_small = self()
        height = 8 * (self(5) + 1) if is_small else self.number(_SIDE)
        if ratio := self(3):
            return height * _RATIOS[ratio - 1][0] // _RATIOS[ratio - 1][1], height
        return 8 * (self(5) + 1) if is_small else self.number(_SIDE), height

    def depth(self) -> int:
        is_float = self()
        bits = self.number(((8, 0), (10, 0), (12, 0), (1, 6)))
        self(4 * is_float)
        return bits


def _header(data: bytes) -> _Header:
    file = BytesIO(data)
    offset, _ = next(jxl_codestream(file, len(data)))
    bits = _Bits(read_span(file, (offset + 2, _HEADER_BYTES)))
    header = _Header(bits.size())
    with suppress(NotImplementedError):
        _read_image_metadata(bits, header)
    return header


def _read_image_metadata(bits: _Bits, header: _Header) -> None:
    """Fill the header, up to a field that no photo has."""
    if bits():
        return
    if bits():
        header.orientation = bits(3) + 1
        if bits():
            bits.size()
        if bits() or bits():
            raise NotImplementedError("a preview or an animation")
    header.bits = bits.depth()
    bits()
    for _ in range(bits.number(((0, 0), (1, 0), (2, 4), (1, 12)))):
        if not bits():
            if bits.number(_ENUM):
                raise NotImplementedError("a channel other than alpha")
            bits.depth()
            bits.number(((0, 0), (3, 0), (4, 0), (1, 3)))
            bits(8 * bits.number(((0, 0), (0, 4), (16, 5), (48, 10))) + 1)
    header.is_lossy = bool(bits())
    if bits() or bits():  # sRGB, or an ICC profile.
        return
    is_grey = bits.number(_ENUM) == 1
    for _ in range(2 * (bits.number(_ENUM) == _CUSTOM)):
        bits.number(_COORDINATE)
    primaries = 1 if is_grey else bits.number(_ENUM)
    for _ in range(6 * (primaries == _CUSTOM)):
        bits.number(_COORDINATE)
    transfer = CodePoints().transfer if bits() else bits.number(_ENUM)
    header.colours = CodePoints(_DISPLAY_P3 if primaries == _JXL_P3 else primaries, transfer)
