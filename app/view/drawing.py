"""A photo with its regions tinted, outlined and captioned, and its objects framed."""

import colorsys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageDraw, ImageFilter, ImageFont
from scipy.ndimage import distance_transform_edt, maximum_filter, minimum_filter

from petrilens.errors import UnreadablePhotoError, UsageError
from petrilens.files.atomic import FileKind, write_atomically
from petrilens.results import ShownObject
from petrilens.vision.io.opening import open_image, open_photo
from petrilens.vision.regions.masks import refine
from petrilens.vision.sight import NO_REGION, Pixels
from petrilens.xmp.orientation import read_upright

SIDES = (640, 1280)
"""The longer side of an overlay: room for captions on a small photo, and no more than a screen."""

TINT = 0.3
MAX_CAPTION = 40

_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}
_SIGNATURE = "petrilens overlay"
_GOLDEN_TURN = 0.381966
_PLACING_STEP = 4

type Box = tuple[float, float, float, float]


def draw_overlay(
    path: Path, labels: Pixels, captions: Sequence[str], objects: Sequence[ShownObject] = ()
) -> Image.Image:
    """The photo with its regions and objects drawn over it.

    `captions` has one for each region of `labels`. An empty one leaves its region plain.

    Regions whose captions differ only in a closing number, such as a truth, are drawn as one,
    under the caption of the largest. A region that an object also names gets no caption.
    """
    photo = _fitted(Image.fromarray(read_upright(path, SIDES[1] * 2 // 3).pixels))
    groups, texts = _grouped(labels, captions)
    fine = refine(np.asarray(photo.filter(ImageFilter.BoxBlur(2))), groups)  # Grain frays outlines.
    colours = np.zeros((NO_REGION + 1, 3), dtype=np.uint8)
    for group in range(len(texts)):
        colours[group] = 255 * np.array(
            colorsys.hsv_to_rgb((0.55 + group * _GOLDEN_TURN) % 1, 0.7, 1)
        )
    edge = maximum_filter(fine, 5) != minimum_filter(fine, 5)
    strength = np.where(edge, 255, round(255 * TINT)) * (fine != NO_REGION)
    overlay = Image.composite(
        Image.fromarray(colours[fine]), photo, Image.fromarray(strength.astype(np.uint8))
    )
    taken = [_frame(overlay, one) for one in reversed(objects)]
    named = {one.concept for one in objects}
    for group, text in reversed(list(enumerate(texts))):  # Small regions have least room.
        if (fine == group).any() and text.rpartition(" ")[0] not in named:
            taken.append(_caption(overlay, text, fine == group, tuple(colours[group]), taken))
    return overlay


def save_overlay(image: Image.Image, file: Path) -> None:
    """Write it in the format that the suffix names. It replaces no file but an overlay."""
    if file.suffix.lower() not in _FORMATS:
        raise UsageError(f"Cannot tell the format of {file.name!r}: end it in .png, .jpg or .webp")
    exif = Image.Exif()
    exif[ExifTags.Base.Software] = _SIGNATURE
    with write_atomically(file, kind=FileKind("overlay", _is_overlay)) as stream:
        image.save(stream, _FORMATS[file.suffix.lower()], quality=92, exif=exif)


def _is_overlay(file: Path) -> bool:
    with suppress(UnreadablePhotoError), open_photo(file) as stream:
        return Image.Image.getexif(open_image(stream)).get(ExifTags.Base.Software) == _SIGNATURE
    return False


def _fitted(photo: Image.Image) -> Image.Image:
    scale = min(max(*photo.size, SIDES[0]), SIDES[1]) / max(photo.size)
    return photo.resize((max(1, round(photo.width * scale)), max(1, round(photo.height * scale))))


def _grouped(labels: Pixels, captions: Sequence[str]) -> tuple[Pixels, list[str]]:
    areas = np.bincount(labels.ravel(), minlength=NO_REGION + 1)
    group_of = np.full(NO_REGION + 1, NO_REGION, dtype=np.uint8)
    groups: dict[str, tuple[int, str]] = {}
    for region in sorted(range(len(captions)), key=lambda region: -areas[region]):
        if text := " ".join(captions[region].split()):
            name = text.rstrip("0123456789.%() ") or text
            group_of[region] = groups.setdefault(name, (len(groups), text[:MAX_CAPTION]))[0]
    return group_of[labels], [text for _, text in groups.values()]


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    """Matplotlib's DejaVu, which has the accents and alphabets that Pillow's own font lacks."""
    package = find_spec("matplotlib")
    assert package and package.origin
    fonts = Path(package.origin).parent / "mpl-data" / "fonts" / "ttf"
    return ImageFont.truetype(fonts / "DejaVuSans.ttf", size)


def _frame(image: Image.Image, found: ShownObject) -> Box:
    """Draw an object's box with a label in its corner, and return where the label lies."""
    size = max(11, max(image.size) // 64)
    text = f"{found.concept[:MAX_CAPTION]} {found.truth:.2f}"
    left, top, right, bottom = (np.array(found.box) * (image.size * 2)).tolist()
    width, height = _font(size).getlength(text) + size * 0.6, size * 1.4
    x, y = max(min(left, image.width - width), 0), max(top - height, 0)
    draw = ImageDraw.Draw(image)
    draw.rectangle((left - 1, top - 1, right + 1, bottom + 1), outline="black", width=4)
    draw.rectangle((left, top, right, bottom), outline="white", width=2)
    draw.rectangle(label := (x, y, x + width, y + height), fill="white", outline="black")
    draw.text((x + width / 2, y + height / 2), text, fill="black", font=_font(size), anchor="mm")
    return label


def _caption(
    image: Image.Image,
    text: str,
    mask: NDArray[np.bool_],
    colour: tuple[int, ...],
    taken: list[Box],
) -> Box:
    """Draw a label as deep inside the mask as it can lie without covering another."""
    size = max(13, max(image.size) // 56)
    half_width, half_height = _font(size).getlength(text) / 2 + size * 0.45, size * 0.75
    depth = distance_transform_edt(np.pad(mask[::_PLACING_STEP, ::_PLACING_STEP], 1))[1:-1, 1:-1]
    rows, columns = np.indices(depth.shape) * _PLACING_STEP
    xs = columns.clip(half_width, image.width - half_width)
    ys = rows.clip(half_height, image.height - half_height)
    for left, top, right, bottom in taken:
        across = (left - half_width < xs) & (xs < right + half_width)
        depth[across & (top - half_height < ys) & (ys < bottom + half_height)] *= 0.001
    x, y = float(xs.flat[depth.argmax()]), float(ys.flat[depth.argmax()])
    box = (x - half_width, y - half_height, x + half_width, y + half_height)
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle(box, size // 3, fill=(24, 24, 28), outline=colour, width=2)
    draw.text((x, y), text, fill="white", font=_font(size), anchor="mm")
    return box
