"""Small photo files whose right reading is known."""

import shutil
import subprocess
from io import BytesIO

import numpy as np
import pillow_heif
import pytest
import tifffile
from PIL import Image

pillow_heif.register_heif_opener()

CORNERS = np.array([[[220, 30, 30], [30, 200, 30]], [[30, 30, 220], [230, 220, 40]]], np.uint8)

needs_exiftool = pytest.mark.skipif(
    not shutil.which("exiftool"), reason="exiftool is not installed"
)


def exiftool(*arguments):
    command = ["exiftool", "-q", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def quadrants(width=96, height=64):
    return Image.fromarray(CORNERS).resize((width, height), Image.Resampling.NEAREST)


def stored_forms(upright):
    """Each Exif orientation, with the pixels that a camera stores under it."""
    turn = Image.Transpose
    turns = [turn.FLIP_LEFT_RIGHT, turn.ROTATE_180, turn.FLIP_TOP_BOTTOM, turn.TRANSPOSE]
    turns += [turn.ROTATE_90, turn.TRANSVERSE, turn.ROTATE_270]
    return enumerate([upright, *map(upright.transpose, turns)], 1)


def shows_quadrants(pixels):
    height, width = pixels.shape[:2]
    seen = pixels[np.ix_([height // 4, 3 * height // 4], [width // 4, 3 * width // 4])]
    return np.abs(seen.astype(int) - CORNERS).max() < 30


def noise(width=96, height=64, seed=0):
    return Image.fromarray(np.random.default_rng(seed).integers(0, 256, (height, width, 3), "u1"))


def encoded(image, kind="JPEG", **options):
    stream = BytesIO()
    image.save(stream, kind, **options)
    return stream.getvalue()


def saved(path, image=None, kind="JPEG", **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encoded(image or quadrants(), kind, **options))
    return path


def exif(orientation=1, taken=None, zone=None):
    tags = Image.Exif()
    tags[0x0112] = orientation
    tags[0x8769] = {tag: text for tag, text in ((0x9003, taken), (0x9011, zone)) if text}
    return tags.tobytes()


def dng(path, orientation=1, preview=None):
    """A 480×320 sensor that is bright on its left half."""
    sensor = np.full((320, 480), 2000, np.uint16)
    sensor[:, :240] = 40000
    camera = [(50706, "B", 4, (1, 4, 0, 0)), (271, "s", 0, "Maker"), (274, "H", 1, orientation)]
    mosaic = [(33421, "H", 2, (2, 2)), (33422, "B", 4, (0, 1, 1, 2))]
    with tifffile.TiffWriter(path) as file:
        if preview:
            file.write(np.asarray(preview), subfiletype=1, subifds=1, extratags=camera)
        file.write(sensor, photometric="cfa", extratags=mosaic + ([] if preview else camera))
    return path


def add_comment(jpeg):
    """What a program that rewrites the metadata does: other bytes, the same image data."""
    data = jpeg.read_bytes()
    jpeg.write_bytes(data[:2] + b"\xff\xfe\x00\x07hello" + data[2:])


def hdr_signal(image, transfer):
    """(height, width, 3) in 0..1: an sRGB image in BT.2020, under PQ (16) or HLG (18)."""
    to_2020 = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]]
    signal = np.asarray(image) / 255
    light = np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)
    nits = 203 * light @ np.transpose(to_2020)
    if transfer == 16:
        y = (nits / 10_000) ** 0.1593017578125
        return ((0.8359375 + 18.8515625 * y) / (1 + 18.6875 * y)) ** 78.84375
    scene = nits / 1000 * (nits @ [0.2627, 0.6780, 0.0593] / 1000)[..., None] ** (-0.2 / 1.2)
    high = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene), high)
