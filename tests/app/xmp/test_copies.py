"""What an export copied is never taken for the user's word, and goes with its original."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from photo_files import dng, exif, exiftool, needs_exiftool, noise, saved
from sidecar_files import GRASS, LION, export, first_release_sidecar, packet, user_keywords

from petrilens.xmp.keywords import DIGIKAM, FLAT, LIGHTROOM, LISTS, read_keywords, words_of
from petrilens.xmp.packet import read_sidecar


@pytest.fixture
def photo(tmp_path):
    return saved(tmp_path / "a.jpg")


@pytest.fixture
def sidecar(tmp_path):
    return tmp_path / "a.jpg.xmp"


def edit(sidecar, **lists):
    """Rewrite some lists and keep the rest, as a photo manager does."""
    edited = read_sidecar(sidecar)
    for key, texts in lists.items():
        edited.set_items({"flat": FLAT, "lr": LIGHTROOM, "digikam": DIGIKAM}[key], texts, "rdf:Bag")
    sidecar.write_bytes(bytes(edited))


def test_the_keywords_are_those_of_the_photo_now_whatever_was_exported(photo, sidecar):
    words = st.sampled_from(["lion", "Lion", "animal", "grass", "tiger", "AC/DC"])
    paths = st.lists(st.lists(words, min_size=1, max_size=2).map("|".join), max_size=2)
    exports = st.lists(st.sampled_from([LION, GRASS, ("tiger",)]), unique=True)

    @given(st.lists(words, unique=True), paths, st.lists(st.tuples(exports, words), max_size=3))
    def check(flat, hierarchies, steps):
        sidecar.unlink(missing_ok=True)
        saved(photo, xmp=packet(flat, hierarchies))
        for wanted, removed in steps:
            export(photo, wanted)
            assert export(photo, wanted) == []
            flat = [word for word in flat if word.casefold() != removed.casefold()]
            hierarchies = [
                text for text in hierarchies if removed.casefold() not in text.casefold()
            ]
            saved(photo, xmp=packet(flat, hierarchies))
            assert words_of(read_keywords(photo).own) == words_of(
                [flat, *(t.split("|") for t in hierarchies)]
            )

    check()


@pytest.mark.parametrize("first_release", [False, True])
def test_a_keyword_that_left_the_photo_leaves_the_sidecar(photo, sidecar, first_release):
    saved(photo, xmp=packet(["tiger", "Kenya"]))
    if first_release:
        sidecar.write_bytes(first_release_sidecar(["tiger", "Kenya"], [LION, ("tiger",)]))
    else:
        export(photo, [LION, ("tiger",)])
    saved(photo, xmp=packet(["Kenya"]))
    assert user_keywords(photo) == {"Kenya"}
    export(photo, [LION])
    assert b"tiger" not in sidecar.read_bytes()
    assert [read_sidecar(sidecar).items(name)[0] for name in LISTS] == ["Kenya"] * 3


def test_the_list_that_we_added_follows_the_one_that_the_user_edits(photo, sidecar):
    sidecar.write_bytes(packet(["Rose", "Kenya"], ["People|Rose", "Kenya"]))
    export(photo, [LION])
    edit(sidecar, flat=["Rose", "Tom"], lr=["People|Rose", "Tom", "petrilens|animal|lion"])
    assert user_keywords(photo) == {"Rose", "Tom"}
    export(photo, [LION])
    assert read_sidecar(sidecar).items(DIGIKAM) == ["People/Rose", "Tom", "petrilens/animal/lion"]
    edit(sidecar, digikam=["People/Rose", "Trip"])  # Immich writes only this list.
    export(photo, [GRASS])
    assert read_sidecar(sidecar).items(DIGIKAM) == ["Trip", "People/Rose", "petrilens/plant/grass"]


def test_parents_that_darktable_listed_flat_go_with_their_guess(photo, sidecar):
    sidecar.write_bytes(packet(["petrilens", "animal", "lion", "Kenya"], ["petrilens|animal|lion"]))
    export(photo, [GRASS])
    assert user_keywords(photo) == {"Kenya"}
    assert read_sidecar(sidecar).items(FLAT) == ["petrilens", "Kenya", "grass"]


def test_guesses_that_were_flattened_into_the_photo_are_not_the_users(photo, sidecar):
    sidecar.write_bytes(first_release_sidecar(["tiger"], [LION, GRASS, ("tiger",), ("sky",)]))
    saved(photo, xmp=packet(["tiger", "lion", "grass", "Kenya"]))
    assert user_keywords(photo) == {"tiger", "Kenya"}
    sidecar.unlink()
    assert user_keywords(photo, {"lion", "grass"}) == {"tiger", "Kenya"}


def test_a_keyword_in_the_photo_stays_the_users_when_we_export_it_too(photo, sidecar):
    saved(photo, xmp=packet(["lion"]))
    sidecar.write_bytes(packet(["Kenya"]))
    export(photo, [LION])
    assert user_keywords(photo) == {"lion", "Kenya"}


@needs_exiftool
def test_a_new_sidecar_has_the_fields_of_exif_and_iptc(tmp_path):
    photos = [saved(tmp_path / "a.jpg"), saved(tmp_path / "a.tif", kind="TIFF")]
    photos.append(dng(tmp_path / "a.dng", preview=noise()))
    given = {
        "exif:Artist": "Zoë",
        "exif:Copyright": "© Zoë",
        "exif:Rating": 4,
        "exif:UserComment": "Grüße",
        "iptc:Caption-Abstract": "Café & <cake>",
        "iptc:City": "Tromsø",
        "GPSLatitude": 69.6496,
        "GPSLatitudeRef": "S",
        "GPSLongitude": 18.956,
        "GPSLongitudeRef": "W",
        "GPSAltitude": 12.5,
        "xmp:PersonInImage": "Rose",
        "xmp:CreateDate": "2019:07:04 10:20:30",
        "xmp-crs:Exposure2012": 1,
        "xmp:Orientation#": 6,
    }
    exiftool("-m", *(f"-{name}={value}" for name, value in given.items()), *photos)
    sidecars = [export(photo, [LION])[0] for photo in photos]
    expected = {"Creator": "Zoë", "Rights": "© Zoë", "Rating": 4, "UserComment": "Grüße"}
    expected |= {"Description": "Café & <cake>", "City": "Tromsø", "PersonInImage": "Rose"}
    expected |= {"GPSLatitude": -69.6496, "GPSLongitude": -18.956, "GPSAltitude": 12.5}
    for tags in json.loads(exiftool("-json", "-n", "-xmp:all", *sidecars)):
        assert {name: tags.get(name) for name in expected} == pytest.approx(expected)
        assert not {"CreateDate", "Exposure2012", "Orientation"} & set(tags)


def test_copied_fields_follow_the_photo_until_the_user_changes_one(photo, sidecar):
    def rated(stars):
        saved(photo, xmp=packet().replace(b'Rating="4"', b'Rating="%d"' % stars))
        export(photo, [LION])
        return read_sidecar(sidecar).items("xmp:Rating")

    assert [rated(4), rated(2)] == [["4"], ["2"]]
    sidecar.write_bytes(sidecar.read_bytes().replace(b">2<", b">5<"))
    assert [rated(3), rated(1)] == [["5"], ["5"]]


def test_a_sidecar_of_the_first_release_loses_its_date_and_gains_what_it_hid(photo, sidecar):
    saved(photo, xmp=packet(), exif=exif(1, "2019:07:04 10:20:30", "+03:00"))
    for date, left in (("2019-07-04T10:20:30+03:00", []), ("1987-01-01", ["1987-01-01"])):
        sidecar.write_bytes(first_release_sidecar([], [LION], date))
        export(photo, [LION], create=False)
        assert read_sidecar(sidecar).items("exif:DateTimeOriginal") == left
        assert read_sidecar(sidecar).items("xmp:Rating") == ["4"]
