"""JPEG XL, DNG, HDR and scanners' TIFFs show what their plain twin does."""

import imagecodecs
import numpy as np
import pytest
import tifffile
from photo_files import encoded, hdr_signal, noise, quadrants, saved, shows_quadrants, stored_forms
from PIL import Image, PngImagePlugin

from petrilens.errors import UnreadablePhotoError
from petrilens.files.identity import pixel_id
from petrilens.vision.io.decoding import read_picture

pytestmark = pytest.mark.filterwarnings("ignore:::PIL.TiffImagePlugin")

RGB = np.asarray(quadrants())
DEEP = RGB.astype("u2") * 257
LAB = np.frombuffer(quadrants().convert("LAB").tobytes(), "u1").reshape(RGB.shape)
INFRARED = np.full((64, 96), 50_000, "u2")


def written(path, data):
    path.write_bytes(data)
    return path


@pytest.mark.parametrize("lossy", [{}, {"lossless": False, "distance": 1}])
@pytest.mark.parametrize(
    ("pixels", "options"),
    [
        (RGB, {"usecontainer": False}),
        (RGB, {"usecontainer": True}),
        (DEEP, {}),
        (DEEP >> 6, {"bitspersample": 10}),
        (np.dstack([RGB, np.full((64, 96), 255, "u1")]), {}),
    ],
)
def test_jpeg_xl(tmp_path, pixels, options, lossy):
    path = written(tmp_path / "a", imagecodecs.jpegxl_encode(pixels, effort=1, **options, **lossy))
    assert shows_quadrants(read_picture(path).pixels)


def test_a_jpeg_xl_made_from_a_jpeg_is_upright(tmp_path):
    for orientation, stored in stored_forms(quadrants()):
        (tags := Image.Exif())[0x0112] = orientation
        data = imagecodecs.jpegxl_encode_jpeg(encoded(stored, exif=tags))
        picture = read_picture(written(tmp_path / "a.jxl", data))
        assert shows_quadrants(picture.pixels) and picture.width == 96
        assert shows_quadrants(read_picture(tmp_path / "a.jxl", orientation=orientation).pixels)


def test_a_jpeg_xl_is_the_same_image_in_a_container_and_is_refused_if_huge_or_cut(tmp_path):
    bare = bytes(imagecodecs.jpegxl_encode(np.asarray(noise()), usecontainer=False))
    boxes = b"\0\0\0\x0cJXL \r\n\x87\n" + (len(bare) + 8).to_bytes(4) + b"jxlc" + bare
    assert pixel_id(written(tmp_path / "a", bare)) == pixel_id(written(tmp_path / "b", boxes))
    square = (0b100 | 99_999 << 3 | 1 << 21).to_bytes(8, "little")
    for data, reason in ((b"\xff\x0a" + square, "100000×100000"), (bare[:99], "damaged")):
        with pytest.raises(UnreadablePhotoError, match=reason):
            read_picture(written(tmp_path / "a", data))


@pytest.mark.parametrize("transfer", [16, 18])
@pytest.mark.parametrize("kind", ["AVIF", "HEIF", "JXL", "lossy JXL", "PNG"])
def test_hdr_looks_like_its_sdr_twin(tmp_path, kind, transfer):
    twin = Image.fromarray(RGB // 2 + 70)
    signal, path = hdr_signal(twin, transfer), tmp_path / "a"
    image = Image.fromarray(np.rint(255 * signal).astype("u1"))
    if kind == "AVIF":
        ten = np.rint(1023 * signal).astype("u2")
        written(
            path, imagecodecs.avif_encode(ten, 95, bitspersample=10, primaries=9, transfer=transfer)
        )
    elif kind == "HEIF":
        saved(path, image, kind, color_primaries=9, transfer_characteristics=transfer, quality=95)
    elif kind == "PNG":
        (chunks := PngImagePlugin.PngInfo()).add(b"cICP", bytes([9, transfer, 0, 1]))
        saved(path, image, kind, pnginfo=chunks)
    else:
        deep, lossless = np.rint(65535 * signal).astype("u2"), kind == "JXL"
        options = {"lossless": lossless} | ({} if lossless else {"distance": 0.5})
        written(path, imagecodecs.jpegxl_encode(deep, primaries=9, transfer=transfer, **options))
    assert np.abs(read_picture(path).pixels - np.asarray(twin, int)).mean() < 3


def test_hdr_highlights_stay_apart(tmp_path):
    (chunks := PngImagePlugin.PngInfo()).add(b"cICP", bytes([9, 16, 0, 1]))
    nits_100_400_1000 = Image.fromarray(np.array([[130, 166, 192]], "u1")).convert("RGB")
    dim, bright, peak = (
        read_picture(saved(tmp_path / "a", nits_100_400_1000, "PNG", pnginfo=chunks))
        .pixels[0, :, 0]
        .tolist()
    )
    assert dim == pytest.approx(186, abs=3) and dim + 20 < bright < peak


@pytest.mark.parametrize(
    ("samples", "options"),
    [
        ((RGB / 255).astype("f2"), {}),
        ((RGB / 255).astype("f4"), {"compression": "zlib", "predictor": True}),
        (np.moveaxis(RGB / 255, 2, 0), {"planarconfig": "separate"}),
        (np.dstack([DEEP, INFRARED]), {"extrasamples": ["unassalpha"]}),
        (np.dstack([DEEP, INFRARED]), {"extrasamples": ["unspecified"]}),
        (np.dstack([DEEP, INFRARED, INFRARED]), {"extrasamples": [0, 0], "planarconfig": "contig"}),
        (RGB.astype("u4") << 24, {}),
        (RGB, {"compression": "jpegxl"}),
        (LAB.astype("u2") << 8, {"photometric": "cielab"}),
        (LAB, {"photometric": "cielab"}),
    ],
)
def test_a_scanners_tiff(tmp_path, samples, options):
    tifffile.imwrite(tmp_path / "a.tif", samples, **{"photometric": "rgb"} | options)
    assert shows_quadrants(read_picture(tmp_path / "a.tif").pixels)


def test_a_grey_scan_with_an_extra_channel_is_turned(tmp_path):
    grey = np.dstack([DEEP[..., 0], INFRARED])
    turn = [(274, "H", 1, 6)]
    tifffile.imwrite(
        tmp_path / "a.tif", grey, photometric="minisblack", extrasamples=[2], extratags=turn
    )
    assert np.array_equal(
        read_picture(tmp_path / "a.tif").pixels[..., 0], np.rot90(RGB[..., 0], -1)
    )


def test_a_thumbnail_before_the_scan_is_passed_over(tmp_path):
    with tifffile.TiffWriter(tmp_path / "a.tif") as file:
        file.write(np.asarray(noise(24, 16)), subfiletype=1)
        file.write(RGB)
    assert shows_quadrants(read_picture(tmp_path / "a.tif").pixels)


@pytest.mark.parametrize("main", ["linear", "preview", "mosaic"])
def test_a_dng_with_jpeg_xl_is_read_from_its_largest_usable_image(tmp_path, main):
    stored = np.rot90(np.asarray(quadrants(480, 320))).copy()
    tags = [(50706, "B", 4, (1, 7, 0, 0)), (274, "H", 1, 6), (50728, "2I", 3, (1, 2, 1, 1, 1, 1))]
    jxl = {"compression": 52546, "compressionargs": {"effort": 1}}
    with tifffile.TiffWriter(tmp_path / "a.dng") as file:
        file.write(
            np.asarray(noise(120, 160)),
            subfiletype=1,
            subifds=1 + (main == "mosaic"),
            extratags=tags,
        )
        if main == "linear":
            light = (stored / 255) ** 2.2 * [0.5, 1, 1]
            file.write(
                (65535 * light).astype("u2"), photometric=34892, planarconfig="contig", **jxl
            )
        else:
            file.write(stored, subfiletype=1, **jxl)
        if main == "mosaic":
            file.write(np.zeros((480, 320), "u2"), photometric="cfa", **jxl)
    picture = read_picture(tmp_path / "a.dng")
    assert shows_quadrants(picture.pixels) and (picture.width, picture.height) == (480, 320)


def test_the_shared_hdr_photos_are_near_their_twins(shared):
    photos = list((shared / "cases" / "hdr-pq").glob("*.avif"))
    for photo in photos:
        twin = photo.with_name(photo.name.split("_")[0] + "_sdr.png")
        assert np.abs(read_picture(photo).pixels - read_picture(twin).pixels.astype(int)).mean() < 7
    assert photos
