import os
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from photo_files import dng, exif, exiftool, needs_exiftool, noise, saved

from petrilens.errors import PetrilensError
from petrilens.files.identity import path_to_text, photo_id, pixel_id, text_to_path
from petrilens.files.scanner import Found, scan
from petrilens.results import Skipped

KINDS = {"jpg": "JPEG", "png": "PNG", "webp": "WEBP", "tif": "TIFF", "heic": "HEIF", "avif": "AVIF"}


def make(root, *names):
    for name in names:
        saved(root / name)


def found(root, *arguments, **options):
    results = scan(arguments or [root], **options)
    return [item.path.relative_to(root).as_posix() for item in results if isinstance(item, Found)]


def test_junk_is_passed_over_in_silence(tmp_path):
    make(
        tmp_path,
        "b.JPG",
        "a/c.jpeg",
        "no suffix",
        "odd.jpg_large",
        "X.photoslibrary/originals/d.jpg",
    )
    make(tmp_path, "._b.JPG", "@eaDir/b.JPG/t.jpg", ".thumbnails/t.png", "$RECYCLE.BIN/t.jpg")
    make(tmp_path, "#recycle/t.jpg", "MVI_1.THM", "Cat Previews.lrdata/t.jpg", "b.JPG_original")
    make(
        tmp_path, ".trashed-1-b.jpg", "X.photoslibrary/resources/t.jpg", "cache/t.jpg", "own/t.jpg"
    )
    for name in ("b.LRV", "b.AAE", "b.JPG.json", "Thumbs.db", "README", "cache/CACHEDIR.TAG"):
        (tmp_path / name).write_text("no photo")
    results = list(scan([tmp_path], ignore=[tmp_path / "own"]))
    assert [item.path.name for item in results] == [
        "b.JPG",
        "no suffix",
        "odd.jpg_large",
        "d.jpg",
        "c.jpeg",
    ]


def test_bad_entries_have_reasons_and_end_nothing(tmp_path):
    make(tmp_path, "z.jpg")
    (tmp_path / "dangling.jpg").symlink_to("nowhere")
    (tmp_path / "itself.jpg").symlink_to("itself.jpg")
    (tmp_path / "layers.psd").write_bytes(b"8BPS")
    os.mkfifo(tmp_path / "pipe.jpg")
    os.mkfifo(tmp_path / "pipe")
    *skipped, last = scan([tmp_path])
    reasons = ["target is missing", "symbolic links", "not supported", "not a regular file"]
    assert all(part in item.reason for part, item in zip(reasons, skipped, strict=True))
    assert last.path.name == "z.jpg"


def test_an_unreadable_folder_is_named(tmp_path, monkeypatch):
    make(tmp_path, "locked/a.jpg", "open/b.jpg")
    scandir = os.scandir

    def refusing(folder):  # No mode keeps the superuser out.
        if Path(folder).name == "locked":
            raise PermissionError(13, "Permission denied")
        return scandir(folder)

    monkeypatch.setattr(os, "scandir", refusing)
    locked, photo = scan([tmp_path])
    assert locked == Skipped(tmp_path / "locked", "cannot be read: permission denied")
    assert photo.path.name == "b.jpg"


def test_links_and_overlapping_roots_give_each_photo_once(tmp_path):
    make(tmp_path, "photos/trip/a.jpg", "elsewhere/b.jpg", "outside.jpg")
    photos = tmp_path / "photos"
    for name, target in {"loop": ".", "up": "..", "alias": "trip", "more": "../elsewhere"}.items():
        (photos / name).symlink_to(target)
    roots = (photos, photos / "trip", photos / "alias" / "a.jpg")
    assert found(tmp_path, *roots) == ["photos/trip/a.jpg", "elsewhere/b.jpg"]


def test_a_missing_root_fails_before_anything_is_found(tmp_path):
    with pytest.raises(PetrilensError, match="does not exist"):
        scan([tmp_path, tmp_path / "unplugged"])


@pytest.mark.parametrize(
    "pattern",
    [
        "Privé [1]",
        "privé*/",
        "prive\u0301*",
        "*/Privé [1]/*",
        "**/priv*/**",
        "trips\\Priv*",
        "./trips/Privé [1]",
        "~/trips/priv*",
        "{root}/trips/**/*.png",
        "*.PNG",
    ],
)
def test_excludes_as_people_type_them(tmp_path, monkeypatch, pattern):
    make(tmp_path, "trips/a.jpg", "trips/Privé [1]/b.png", "trips/Privé [1]/deep/c.png")
    (tmp_path / "link").symlink_to("trips/Privé [1]/deep")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    exclude = [pattern.format(root=tmp_path)]
    assert found(tmp_path, exclude=exclude) == ["trips/a.jpg"]
    assert found(tmp_path, tmp_path / "trips/Privé [1]/deep/c.png", exclude=exclude) == []


def test_a_photo_carries_the_time_of_its_own_sidecar(tmp_path):
    make(tmp_path, "a.jpg", "b.CR2", "b.JPG", "c.jpg")
    for time, name in enumerate(["a.jpg.xmp", "b.XMP"], 1):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (time, time))
    assert [item.sidecar_mtime_ns // 10**9 for item in scan([tmp_path])] == [1, 2, 0, 0]


@given(st.lists(st.sampled_from([b"\xe9", b"E9", b"a", b"/", "é".encode(), "\ufffd".encode()])))
def test_any_path_survives_as_valid_text(parts):
    path = Path(os.fsdecode(b"/" + b"".join(parts)))
    assert text_to_path(path_to_text(path).encode().decode()) == path


def test_a_photo_is_its_content_under_any_name(tmp_path):
    first = saved(tmp_path / "é 100%.jpg")
    assert path_to_text(first) == str(first)
    try:
        shutil.copy(first, tmp_path / os.fsdecode(b"caf\xe9.jpg"))
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    ids = [photo_id(text_to_path(path_to_text(item.path))) for item in scan([tmp_path])]
    assert ids == [photo_id(first)] * 2


@pytest.mark.parametrize("kind", KINDS.values())
def test_the_pixel_id_follows_pixels_and_not_metadata(tmp_path, kind):
    plain = saved(tmp_path / "a", noise(), kind)
    dated = saved(tmp_path / "b", noise(), kind, exif=exif(1, "2020:01:01 00:00:00"))
    retouched = noise()
    retouched.paste(0, (80, 56, 96, 64))
    assert photo_id(plain) != photo_id(dated)
    assert pixel_id(plain) == pixel_id(dated) != pixel_id(saved(tmp_path / "c", retouched, kind))


@needs_exiftool
def test_the_pixel_id_survives_exiftool(tmp_path):
    kinds = {**KINDS, "gif": "GIF"}
    paths = [saved(tmp_path / f"a.{suffix}", noise(), kind) for suffix, kind in kinds.items()]
    paths.append(dng(tmp_path / "a.dng", preview=noise()))
    before = [(photo_id(path), pixel_id(path)) for path in paths]
    exiftool("-m", "-overwrite_original", "-xmp:subject=lion", "-artist=someone", *paths)
    for path, (whole, pixels) in zip(paths, before, strict=True):
        assert (photo_id(path) != whole, pixel_id(path)) == (True, pixels), path.name
