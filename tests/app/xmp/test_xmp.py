import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from photo_files import dng, exif, exiftool, needs_exiftool, noise, saved
from sidecar_files import GRASS, LION, export, packet, user_keywords

from petrilens.errors import PetrilensError
from petrilens.xmp.keywords import DIGIKAM, FLAT, LIGHTROOM, read_keywords, words_of
from petrilens.xmp.packet import read_sidecar


@pytest.fixture
def photo(tmp_path):
    return saved(tmp_path / "a.jpg")


@pytest.fixture
def sidecar(tmp_path):
    return tmp_path / "a.jpg.xmp"


def test_ours_are_written_replaced_and_never_imported(photo, sidecar):
    assert export(photo, []) == []
    assert export(photo, [LION], dry_run=True) == [sidecar]
    assert not sidecar.exists()
    export(photo, [LION])
    assert export(photo, [LION]) == []
    assert export(photo, [GRASS]) == [sidecar]
    assert b"grass" in sidecar.read_bytes() and b"lion" not in sidecar.read_bytes()
    lists = [read_sidecar(sidecar).items(field) for field in (FLAT, LIGHTROOM, DIGIKAM)]
    assert lists == [["grass"], ["petrilens|plant|grass"], ["petrilens/plant/grass"]]
    assert etree.parse(sidecar).find(".//{*}hierarchicalSubject/{*}Bag") is not None
    assert user_keywords(photo) == set()


def test_the_users_keywords_outlive_any_exports(photo, sidecar):
    words = st.sampled_from(["lion", "Lion", "animal", "grass", "AC/DC"])
    paths = st.lists(st.lists(words, min_size=1, max_size=2), max_size=3)

    @settings(max_examples=60, deadline=None, derandomize=True)
    @given(
        st.lists(words, unique=True),
        paths,
        st.lists(paths, max_size=3),
        st.sampled_from(["Bag", "Seq"]),
    )
    def check(flat, theirs, exports, array):
        sidecar.write_bytes(packet(flat, ["|".join(path) for path in theirs], array))
        before = user_keywords(photo)
        assert words_of(read_keywords(photo).own) == words_of([flat, *theirs])
        for hierarchies in [*exports, []]:
            export(photo, hierarchies)
            assert user_keywords(photo) == before
        assert read_sidecar(sidecar).items(FLAT) == flat

    check()


def test_ancestors_that_another_program_flattened_are_not_the_users(photo, sidecar):
    sidecar.write_bytes(packet(["petrilens", "animal", "lion", "Kenya"], ["petrilens|animal|lion"]))
    assert user_keywords(photo) == {"Kenya"}


def test_a_merge_keeps_other_fields_the_mode_and_the_name(photo):
    short = photo.with_suffix(".xmp")
    short.write_bytes(packet(["Kenya"]))
    short.chmod(0o640)
    assert export(photo, [("<b>&\0|x",)]) == [short]
    assert read_sidecar(short).items(LIGHTROOM) == ["Kenya", "petrilens|<b>&  x"]
    assert b'xmp:Rating="4"' in short.read_bytes() and b"<!-- a note -->" in short.read_bytes()
    assert short.stat().st_mode & 0o777 == 0o640
    assert sorted(path.name for path in photo.parent.iterdir()) == ["a.jpg", "a.xmp"]


def test_photos_that_share_a_stem_never_share_a_sidecar(tmp_path):
    photos = [saved(tmp_path / name) for name in ("a.CR2", "a.JPG", "b.jpg", "b.png", "c.jpg")]
    names = [export(photo, [LION], style="lightroom")[0].name for photo in photos]
    assert names == ["a.xmp", "a.JPG.xmp", "b.jpg.xmp", "b.png.xmp", "c.xmp"]


@pytest.mark.parametrize(
    "data",
    [b"", packet(["x"])[:-9], b"<html/>", b'<!DOCTYPE x [<!ENTITY e "lion">]>' + packet(["&e;"])],
)
def test_a_sidecar_that_does_not_parse_is_left_alone(photo, sidecar, data):
    sidecar.write_bytes(data)
    with pytest.raises(PetrilensError, match=r"a\.jpg\.xmp .* left alone"):
        export(photo, [LION])
    assert sidecar.read_bytes() == data
    assert user_keywords(photo) == set()


@needs_exiftool
def test_a_new_sidecar_hides_nothing_that_the_photo_embeds(photo, sidecar):
    embedded = packet(["lion", "Zoë"], ["People|Zoë"])
    saved(photo, xmp=embedded, exif=exif(1, "2019:07:04 10:20:30", "+03:00"))
    original = photo.read_bytes()
    export(photo, [LION, GRASS])
    (tags,) = json.loads(exiftool("-json", "-validate", "-xmp:all", sidecar))
    assert tags["Validate"] == "OK"
    assert tags["Subject"] == ["Zoë", "lion", "grass"]
    ours = ["petrilens|animal|lion", "petrilens|plant|grass"]
    assert tags["HierarchicalSubject"] == ["People|Zoë", "lion", *ours]
    assert tags["TagsList"][:2] == ["People/Zoë", "lion"]
    assert tags["Rating"] == 4 and not [name for name in tags if "Date" in name]
    assert photo.read_bytes() == original


@needs_exiftool
def test_embedded_keywords_are_read_from_every_format(tmp_path):
    kinds = {
        "webp": "WEBP",
        "heic": "HEIF",
        "avif": "AVIF",
        "png": "PNG",
        "jpg": "JPEG",
        "tif": "TIFF",
    }
    paths = [saved(tmp_path / f"a.{suffix}", kind=kind) for suffix, kind in kinds.items()]
    paths.append(dng(tmp_path / "a.dng", preview=noise()))
    exiftool("-m", "-xmp:subject=Zoë", "-xpkeywords=sea;sky", "-iptc:keywords=café", *paths)
    found = [user_keywords(path) for path in paths]
    assert found == [{"Zoë", "sea", "sky"}] * 3 + [{"Zoë", "sea", "sky", "café"}] * 4


def test_real_sidecars_keep_everything_else(shared, photo, sidecar):
    def rest():
        tree = etree.parse(sidecar)
        etree.strip_elements(
            tree, "{*}subject", "{*}hierarchicalSubject", "{*}TagsList", "{*}Copies"
        )
        return [(node.tag, dict(node.attrib), (node.text or "").strip()) for node in tree.iter()]

    samples = sorted((shared / "files" / "xmp").rglob("*.xmp"))
    assert samples
    for sample in samples:
        shutil.copyfile(sample, sidecar)
        before = rest(), user_keywords(photo)
        assert b"lion" in export(photo, [LION])[0].read_bytes()
        assert (rest(), user_keywords(photo)) == before, sample.name


def test_a_value_of_many_megabytes_is_read_and_kept(photo, sidecar):
    mask = "A" * 11 * 2**20
    for more in (
        f"<darktable:mask>{mask}</darktable:mask>",
        f'<darktable:m darktable:p="{mask}"/>',
    ):
        sidecar.write_bytes(packet(["Kenya"], more=more))
        assert user_keywords(photo) == {"Kenya"}
        assert more.encode() in export(photo, [LION])[0].read_bytes()
