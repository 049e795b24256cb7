from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from photo_files import hdr_signal, noise, quadrants, saved, shows_quadrants
from PIL import Image
from video_files import video

from petrilens.errors import UnreadablePhotoError
from petrilens.files.scanner import scan
from petrilens.vision.media import media_type, read_still
from petrilens.vision.video import clips
from petrilens.vision.video.scenes import MAX_SCENES, scenes

BLACK = Image.new("RGB", (96, 64))


def blocks(seed):
    return noise(6, 4, seed).resize((96, 64), Image.Resampling.NEAREST)


def starts(path):
    with path.open("rb") as file, clips.open_clip(file) as clip:
        return [scene.at for scene in scenes(clip, 64)]


@pytest.mark.parametrize("group", [1, 25, 250])
@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("a.mp4", "libx264"),
        ("a.mkv", "libx264"),
        ("a.m2ts", "libx264"),
        ("a.avi", "mpeg4"),
        ("a.mpg", "mpeg2video"),
        ("a.wmv", "wmv2"),
    ],
)
def test_each_scene_is_found_once_wherever_the_key_frames_lie(tmp_path, name, codec, group):
    shown = [BLACK, quadrants(), quadrants(), quadrants(), blocks(1), blocks(2)]
    path = video(tmp_path / name, shown, rate=25, codec=codec, group=group)
    assert [(at + 0.1) // 2 for at in starts(path)] == [1, 4, 5]
    still = read_still(path)
    assert still.duration == pytest.approx(12, abs=1) and still.pixels.std() > 30


def test_a_long_video_is_sampled_and_its_scenes_are_bounded(tmp_path):
    path = video(tmp_path / "a.mp4", list(map(blocks, range(60))), seconds=10, rate=1, group=2)
    found = starts(path)
    assert len(found) == MAX_SCENES and found == sorted(found) and found[-1] > 500


@pytest.mark.parametrize("degrees", [90, 180, -90])
def test_rotation_is_applied(tmp_path, degrees):
    stored = quadrants().rotate(-degrees, expand=True)
    still = read_still(video(tmp_path / "a.mov", [stored], rotation=degrees))
    assert shows_quadrants(still.pixels) and (still.width, still.height) == (96, 64)


@pytest.mark.parametrize("transfer", [16, 18])
def test_hdr_is_mapped(tmp_path, transfer):
    signal = Image.fromarray(np.rint(255 * hdr_signal(quadrants(), transfer)).astype("u1"))
    path = video(tmp_path / "a.mp4", [signal], color_trc=transfer, color_primaries=9, colorspace=9)
    assert shows_quadrants(read_still(path).pixels)


def test_the_content_tells_a_video_from_a_photo(tmp_path):
    assert media_type(video(tmp_path / "a.jpg", [quadrants()], format="mp4")) == "video"
    assert media_type(saved(tmp_path / "a.mov")) == "photo"


def test_a_live_photo_is_one_item_and_a_long_namesake_is_not(tmp_path):
    for name in ("live", "other"):
        saved(tmp_path / f"{name}.JPG")
    clip = video(tmp_path / "live.MOV", [quadrants()], seconds=3)
    video(tmp_path / "other.MP4", [quadrants()], seconds=20, rate=1)
    video(tmp_path / "alone.mov", [quadrants()], seconds=1)
    motion = saved(tmp_path / "PXL_1.MP.jpg")
    motion.write_bytes(motion.read_bytes() + clip.read_bytes())
    names = [found.path.name for found in scan([tmp_path])]
    assert names == ["PXL_1.MP.jpg", "alone.mov", "live.JPG", "other.JPG", "other.MP4"]
    assert read_still(motion).duration is None


def test_a_broken_or_endless_video_has_its_reason(tmp_path, monkeypatch):
    whole = video(tmp_path / "whole.mp4", [quadrants()])
    (tmp_path / "cut.mp4").write_bytes(whole.read_bytes()[:900])
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile whole.mp4\n")
    video(
        tmp_path / "days.mkv",
        [quadrants()],
        seconds=200_000,
        rate=Fraction(1, 20_000),
        codec="ffv1",
    )
    for name, reason in {
        "cut.mp4": "cut short",
        "list.mp4": "format",
        "days.mkv": "12 hours",
    }.items():
        with pytest.raises(UnreadablePhotoError, match=reason):
            read_still(tmp_path / name)
    monkeypatch.setattr(clips, "MAX_READING_SECONDS", -1)
    with pytest.raises(UnreadablePhotoError, match="to read"):
        read_still(whole)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.m2ts"])
def test_damage_gives_a_picture_or_a_reason(tmp_path, name):
    data = (path := video(tmp_path / name, [quadrants(), blocks(1)])).read_bytes()

    @settings(max_examples=25)
    @given(st.integers(0, len(data)), st.binary(max_size=8), st.integers(0, len(data) // 2))
    def check(at, junk, cut):
        path.write_bytes((data[:at] + junk + data[at + len(junk) :])[: len(data) - cut])
        try:
            assert read_still(path).pixels.shape[2] == 3
        except UnreadablePhotoError as error:
            assert len(str(error).splitlines()) == 1

    check()
