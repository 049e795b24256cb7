import pytest
from photo_files import dng, exif, quadrants, saved, shows_quadrants, stored_forms
from sidecar_files import packet

from petrilens.xmp.orientation import read_upright, sidecar_orientation


def turned(photo, orientation):
    more = f"<tiff:Orientation>{orientation}</tiff:Orientation>"
    photo.with_name(f"{photo.name}.xmp").write_bytes(packet(more=more))
    return photo


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "HEIF"])
def test_a_sidecars_orientation_takes_the_place_of_the_files(tmp_path, kind):
    for orientation, stored in list(stored_forms(quadrants()))[kind == "HEIF" :]:
        for own in {1, 6, orientation}:
            photo = turned(saved(tmp_path / "a.jpg", stored, kind, exif=exif(own)), orientation)
            picture = read_upright(photo)
            assert shows_quadrants(picture.pixels), (orientation, own)
            assert (picture.width, picture.height) == (96, 64)


def test_a_raw_is_turned_once(tmp_path):
    for own, stated, size in ((6, 6, (320, 480)), (1, 8, (320, 480)), (6, 1, (480, 320))):
        picture = read_upright(turned(dng(tmp_path / "a.dng", own), stated))
        assert (picture.width, picture.height) == size


@pytest.mark.parametrize("stated", ["1", "0", "9", "six", ""])
def test_the_files_own_orientation_or_nonsense_changes_nothing(tmp_path, stated):
    assert sidecar_orientation(turned(saved(tmp_path / "a.jpg"), stated)) is None
