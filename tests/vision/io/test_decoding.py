import struct
import zlib

import numpy as np
import pytest
import tifffile
from hypothesis import given, settings
from hypothesis import strategies as st
from photo_files import dng, encoded, exif, noise, quadrants, saved, shows_quadrants, stored_forms
from PIL import Image, ImageCms

from petrilens.errors import UnreadablePhotoError
from petrilens.files.identity import pixel_id
from petrilens.files.scanner import scan
from petrilens.vision.io.decoding import read_picture
from petrilens.vision.io.formats import MAX_FILE_BYTES
from petrilens.vision.media import read_metadata
from petrilens.xmp.keywords import read_keywords

# pytest resets the filters with which petrilens silences these.
pytestmark = pytest.mark.filterwarnings("ignore:::PIL.TiffImagePlugin", "ignore:Image size")

TAGGED = ["JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF"]
TURN = Image.Transpose


@pytest.mark.parametrize("name", ["a.JPG", "a.nef", "a"])
@pytest.mark.parametrize("kind", [*TAGGED, "GIF", "BMP"])
def test_the_content_tells_the_format(tmp_path, kind, name):
    assert shows_quadrants(read_picture(saved(tmp_path / name, quadrants(192, 128), kind)).pixels)


@pytest.mark.parametrize("kind", TAGGED)
def test_every_orientation_is_applied_once_and_the_date_is_read(tmp_path, kind):
    for orientation, stored in stored_forms(quadrants()):
        tags = exif(orientation, "2019:07:04 10:20:30")
        picture = read_picture(saved(tmp_path / "a", stored, kind, exif=tags))
        assert shows_quadrants(picture.pixels), orientation
        assert (picture.width, picture.height) == (96, 64)
        assert read_metadata(tmp_path / "a").exif["DateTimeOriginal"] == "2019:07:04 10:20:30"


@pytest.mark.parametrize(
    ("mode", "kind", "options"),
    [
        ("CMYK", "JPEG", {}),
        ("RGB", "JPEG", {"progressive": True}),
        ("RGB", "JPEG", {"icc_profile": b"nonsense", "exif": b"Exif\0\0MM\0*\xff\xff\xff\xff"}),
        ("RGB", "JPEG", {"exif": exif(0, "0000:00:00 00:00:00")}),
        ("RGB", "MPO", {"save_all": True, "append_images": [noise()]}),
        ("P", "PNG", {}),
        ("RGBA", "PNG", {}),
        ("CMYK", "TIFF", {"compression": "tiff_lzw"}),
    ],
)
def test_variants_show_the_same_photo(tmp_path, mode, kind, options):
    image = quadrants().convert(mode, palette=Image.Palette.ADAPTIVE)
    picture = read_picture(saved(tmp_path / "a", image, kind, **options), 16)
    assert shows_quadrants(picture.pixels)


@pytest.mark.parametrize(
    "grey",
    [
        np.full((8, 8), 0x8000, "<u2"),
        np.full((8, 8), 0x8000, ">u2"),
        np.full((8, 8, 3), 0x8000, "u2"),
        np.full((8, 8), 0.503, "f4"),
    ],
)
def test_deep_photos_are_scaled_not_clipped(tmp_path, grey):
    tifffile.imwrite(tmp_path / "a.tif", grey)
    assert (read_picture(tmp_path / "a.tif").pixels == 128).all()


def test_a_16_bit_png_is_scaled(tmp_path):
    path = saved(tmp_path / "a.png", Image.fromarray(np.full((8, 8), 0x8000, "u2")), "PNG")
    assert (read_picture(path).pixels == 128).all()


@pytest.mark.parametrize(
    ("mode", "options"), [("RGBA", {}), ("LA", {}), ("P", {"transparency": 0})]
)
def test_transparency_is_white(tmp_path, mode, options):
    path = saved(tmp_path / "a.png", Image.new(mode, (8, 8)), "PNG", **options)
    assert (read_picture(path, 4).pixels == 255).all()


def test_colours_go_through_the_profile(tmp_path):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    swapped = swapped.replace("sRGB".encode("utf-16-be"), "sBGR".encode("utf-16-be"))
    stored = Image.fromarray(np.asarray(quadrants())[..., ::-1])
    assert shows_quadrants(
        read_picture(saved(tmp_path / "a.jpg", stored, icc_profile=swapped)).pixels
    )


def test_cmyk_goes_through_its_profile(tmp_path):
    """Under this profile the black ink alone counts, so red ink leaves the paper white."""
    corners = [(255 * (1 - corner % 2), 128, 128) for corner in range(16)]
    identity, curve = struct.pack(">9i", *(65536 * np.eye(3, dtype=int)).flat), bytes(range(256))
    table = b"mft1" + bytes([0, 0, 0, 0, 4, 3, 2, 0]) + identity
    table += curve * 4 + bytes(np.array(corners, "u1")) + curve * 3
    header = struct.pack(">I4xI12s12x4s88x", 144 + len(table), 2 << 24, b"prtrCMYKLab ", b"acsp")
    profile = header + struct.pack(">I4sII", 1, b"A2B0", 144, len(table)) + table
    path = saved(tmp_path / "a.jpg", Image.new("CMYK", (8, 8), (0, 255, 255, 0)))
    assert read_picture(path).pixels[0, 0].tolist() == [255, 0, 0]
    saved(path, Image.new("CMYK", (8, 8), (0, 255, 255, 0)), icc_profile=profile)
    assert read_picture(path).pixels.min() > 250


@pytest.mark.parametrize("kind", ["JPEG", "BMP"])
def test_a_large_photo_is_reduced_and_keeps_its_size(tmp_path, kind):
    picture = read_picture(saved(tmp_path / "a", quadrants(2400, 1800), kind))
    assert (picture.width, picture.height, picture.pixels.shape) == (2400, 1800, (225, 300, 3))


def test_a_heic_is_read_from_a_thumbnail_that_is_large_enough(tmp_path):
    path = saved(tmp_path / "a.heic", quadrants(384, 256), "HEIF", thumbnails=[120])
    assert read_picture(path, 64).pixels.shape == (80, 120, 3)
    assert read_picture(path, 128).pixels.shape == (128, 192, 3)


def test_a_jpeg_may_lack_its_end_but_not_its_half(tmp_path):
    data, path = encoded(noise(256, 256)), tmp_path / "a.jpg"
    path.write_bytes(data[: len(data) * 9 // 10])
    assert read_picture(path).pixels.shape == (256, 256, 3)
    path.write_bytes(data[: len(data) // 2])
    with pytest.raises(UnreadablePhotoError, match="cut short"):
        read_picture(path)


def test_a_200_megapixel_jpeg_is_decoded_reduced(tmp_path):
    data = encoded(Image.new("L", (16, 16)))
    at = data.index(b"\xff\xc0") + 5
    (tmp_path / "a.jpg").write_bytes(data[:at] + struct.pack(">HH", 12240, 16320) + data[at + 4 :])
    picture = read_picture(tmp_path / "a.jpg")
    assert (picture.width, picture.pixels.shape) == (16320, (255, 340, 3))


@pytest.mark.parametrize("side", [16_000, 23_700])
def test_too_many_pixels_are_refused_from_the_header(tmp_path, side):
    data = encoded(Image.new("L", (1, 1)), "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    (tmp_path / "a").write_bytes(data[:12] + header + zlib.crc32(header).to_bytes(4) + data[33:])
    with pytest.raises(UnreadablePhotoError, match="limit of 250 megapixels"):
        read_picture(tmp_path / "a")


def test_each_unreadable_file_has_its_reason(tmp_path):
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "text.cr2").write_text("not a photo, though it is named as one")
    saved(tmp_path / "postscript.jpg", kind="EPS")
    with (tmp_path / "huge.tif").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    reasons = {
        "empty.jpg": "empty",
        "text.cr2": "LibRaw",
        "postscript.jpg": "supported format",
        "huge.tif": "2 GiB",
        "gone.jpg": "no such file",
    }
    for name, reason in reasons.items():
        with pytest.raises(UnreadablePhotoError, match=reason):
            read_picture(tmp_path / name)


@pytest.mark.parametrize("kind", [*TAGGED, "GIF", "BMP"])
def test_damage_gives_a_picture_or_a_reason(tmp_path, kind):
    data, path = encoded(quadrants(), kind, exif=exif(6)), tmp_path / "a.jpg"

    @settings(max_examples=20, deadline=None, derandomize=True)
    @given(st.integers(0, min(len(data), 600)), st.binary(max_size=4), st.integers(0, 200))
    def check(at, junk, cut):
        path.write_bytes((data[:at] + junk + data[at + len(junk) :])[: len(data) - cut])
        assert read_keywords(path).own == ()
        try:
            assert len(pixel_id(path)) == 32
            assert read_picture(path).pixels.shape[2] == 3
        except UnreadablePhotoError as error:
            assert len(str(error).splitlines()) == 1

    check()


@pytest.mark.parametrize("name", ["a.DNG", "a.tif"])
def test_a_raw_without_a_large_preview_is_developed_upright(tmp_path, name):
    picture = read_picture(dng(tmp_path / name, orientation=6, preview=quadrants()), 150)
    assert (picture.width, picture.height, picture.pixels.shape) == (320, 480, (240, 160, 3))
    assert picture.pixels[:100].mean() > picture.pixels[140:].mean() + 80


def test_a_raw_is_read_from_its_preview(tmp_path):
    preview = quadrants(240, 160).transpose(TURN.ROTATE_90)
    picture = read_picture(dng(tmp_path / "a.dng", preview=quadrants(240, 160)), 150)
    assert shows_quadrants(picture.pixels)
    assert (picture.width, picture.height) == (480, 320)
    turned = dng(tmp_path / "b.dng", orientation=8, preview=quadrants(240, 160))
    assert np.array_equal(
        read_picture(turned, 150).pixels, read_picture(saved(tmp_path / "c", preview, "PNG")).pixels
    )


def test_a_raw_that_libraw_rejects_is_read_from_its_largest_preview(tmp_path):
    previews = encoded(noise(160, 120)) + encoded(quadrants(600, 400))
    (tmp_path / "a.nef").write_bytes(b"a format of next year" + previews + bytes(999))
    assert shows_quadrants(read_picture(tmp_path / "a.nef").pixels)


def test_every_real_sample_decodes(shared):
    pictures = {found.path.name: read_picture(found.path) for found in scan([shared / "files"])}
    assert pictures["colorchart.dng"].width == 1734
    upright = pictures["Landscape_1.jpg"].pixels.astype(int)
    for orientation in range(2, 9):
        assert np.abs(pictures[f"Landscape_{orientation}.jpg"].pixels - upright).mean() < 5
