import io
import sys

import pytest
from photo_files import saved
from sidecar_files import LION, annotated_with, packet

from petrilens.export.choice import chosen_keywords
from petrilens.export.records import ExportedAnnotation
from petrilens.export.xmp import export_xmp


def test_only_sidecars_that_exist_are_written_unless_new_ones_are_asked_for(tmp_path):
    photos = [annotated_with(saved(tmp_path / name), [LION]) for name in ("a.jpg", "b.jpg")]
    (tmp_path / "a.xmp").write_bytes(packet())
    report = export_xmp(photos)
    assert report.written == (tmp_path / "a.xmp",)
    assert [one.path.name for one in report.skipped] == ["b.jpg"]
    assert export_xmp(photos, create=True).written == (tmp_path / "b.jpg.xmp",)


def test_a_name_with_no_room_for_a_suffix_stops_only_its_own_photo(tmp_path):
    paths = [saved(tmp_path / name) for name in ("a" * 251 + ".jpg", "b.jpg")]
    report = export_xmp([annotated_with(path, [LION]) for path in paths], create=True)
    assert report.written == (tmp_path / "b.jpg.xmp",)
    assert [(one.path, "too long" in one.reason) for one in report.skipped] == [(paths[0], True)]


def test_the_keywords_are_few_and_name_no_background_and_no_parent():
    def seen(concept, truth, *ancestors, kind="image", source="inferred"):
        return ExportedAnnotation(concept, truth, kind, source, ancestors)

    annotations = [
        seen("floor", 1.0),
        seen("structure", 1.0, kind="generalization"),
        seen("dog", 0.97),
        seen("labrador", 0.96, "dog"),
        seen("person", 0.95),
        seen("crowd", 0.55, "person"),
        seen("sky", 1.0, source="user"),
        *(seen(f"thing {number}", 0.9 - number / 100) for number in range(9)),
    ]
    chosen = [one.concept for one in chosen_keywords(annotations)]
    assert chosen == ["sky", "labrador", "person", "thing 0", "thing 1", "thing 2"]


@pytest.mark.model
def test_the_command_asks_before_it_makes_sidecars(annotated, album, run, monkeypatch):
    def answering(text, terminal):
        monkeypatch.setattr(sys, "stdin", io.StringIO(text))
        for stream in (sys.stdin, sys.stderr):
            monkeypatch.setattr(stream, "isatty", lambda: terminal)
        ran = run("export", "xmp", "--query", "cat")
        return ran.code, "holds no edits" in ran.err, len(list(album.glob("*.xmp")))

    assert answering("y\n", terminal=False) == (0, False, 0)
    assert answering("\n", terminal=True) == (0, True, 0)
    assert answering("y\n", terminal=True) == (0, True, 1)
