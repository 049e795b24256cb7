"""A picture keeps its corrections when it is edited in place, or moved and tagged."""

import shutil

import pytest
from library_answers import found
from photo_files import add_comment
from PIL import Image

pytestmark = pytest.mark.model

EDITS = {
    "saved again": lambda image: image,
    "turned": lambda image: image.transpose(Image.Transpose.ROTATE_90),
    "upside down": lambda image: image.transpose(Image.Transpose.ROTATE_180),
    "cropped": lambda image: image.crop((40, 20, image.width - 60, image.height - 30)),
    "halved": lambda image: image.reduce(2),
}


def test_each_edit_in_place_keeps_the_corrections_and_their_undo(small, album):
    rocket = album / "rocket.jpg"
    small.annotate(album)
    small.confirm("zebra", rocket)
    for name, edit in EDITS.items():
        edit(Image.open(rocket)).save(rocket, quality=90)
        assert small.annotate(album).added == 1
        assert found(small, "zebra") == ["rocket.jpg"], name
        assert (small.status().photos, small.status().corrections) == (3, 1), name
    small.undo()
    assert small.show(rocket).confirmed == ()


def test_an_edited_copy_keeps_them_and_another_picture_does_not(small, album):
    rocket, edited, other = album / "rocket.jpg", album / "edited.jpg", album / "other.jpg"
    for copy in (edited, other):
        shutil.copy(rocket, copy)
    small.annotate(album)
    small.confirm("zebra", rocket)
    EDITS["cropped"](Image.open(edited)).save(edited)
    Image.open(album / "cat.png").save(other)
    small.annotate(album)
    assert [small.show(one).confirmed for one in (rocket, edited)] == [("zebra",)] * 2
    assert small.show(other).confirmed == ()


def test_an_edit_that_was_scanned_half_written_keeps_them(small, album):
    rocket = album / "rocket.jpg"
    small.annotate(album)
    small.confirm("zebra", rocket)
    image = Image.open(rocket).copy()
    rocket.write_bytes(b"")
    small.annotate(album)
    image.save(rocket)
    small.annotate(album)
    assert (found(small, "zebra"), small.status().photos) == (["rocket.jpg"], 3)


@pytest.mark.parametrize("whole_folder", [False, True])
def test_a_photo_that_is_moved_and_rated_is_one_photo(small, album, whole_folder):
    small.annotate(album)
    small.confirm("zebra", album / "rocket.jpg")
    new = album.with_name("new")
    if whole_folder:
        album.rename(new)
    else:
        new.mkdir()
        (album / "rocket.jpg").rename(new / "rocket.jpg")
    add_comment(new / "rocket.jpg")
    small.annotate(new)
    assert [match.paths for match in small.search("zebra")] == [(new / "rocket.jpg",)]
    assert (small.status().photos, small.status().missing) == (3, 0)
