"""`prune` and `status` while drives come and go."""

import shutil

import pytest
from library_answers import found
from PIL import Image

from petrilens.files.identity import path_to_text
from petrilens.files.roots import Roots

pytestmark = pytest.mark.model


def everything(graph):
    return sorted(map(str, graph.read("MATCH (n:Photo|File) RETURN properties(n)")))


@pytest.mark.parametrize("left", ["nothing", "an empty folder", "another drive"])
def test_prune_leaves_an_offline_drive_alone_unless_it_is_named(small, album, run, left):
    small.annotate(album)
    small.confirm("zebra", album / "rocket.jpg")
    album.rename(album.with_name("away"))
    if left != "nothing":
        album.mkdir()
    if left == "another drive":
        (album / "notes.txt").write_text("other things")
    assert run("prune", "--yes", "--json").rows == [{"removed": 0}]
    assert "--under" in run("prune", "--yes").err
    status = small.status()
    assert (status.photos, status.missing, status.offline, status.corrections) == (3, 3, 3, 1)
    assert (
        run("prune", "--yes", "--under", album.with_name("else"), "--json").rows[0]["removed"] == 0
    )
    assert run("prune", "--yes", "--under", album, "--json").rows == [{"removed": 3}]
    assert (small.status().photos, small.status().corrections) == (0, 0)


def test_a_deleted_subfolder_is_pruned_unless_it_was_annotated_itself(small, album):
    for name, photo in (("trip", "cat.png"), ("drive", "coffee.png")):
        (album / name).mkdir()
        (album / photo).rename(album / name / photo)
    small.annotate(album)
    small.annotate(album / "drive")
    small.annotate(album)
    for name in ("trip", "drive"):
        shutil.rmtree(album / name)
    assert [one.path.name for one in small.missing()] == ["cat.png"]
    assert small.prune() == 1


def test_a_drive_mounted_below_the_annotated_folder_is_a_root(tmp_path, monkeypatch):
    drive = tmp_path / "media" / "drive"
    monkeypatch.setattr(type(drive), "is_mount", lambda path: path == drive)
    roots = Roots({tmp_path})
    assert roots.of(drive / "2019" / "a.jpg", None) == len(path_to_text(drive))
    assert roots.of(drive.parent / "a.jpg", None) == len(path_to_text(tmp_path))


def test_status_changes_nothing_and_an_unplugged_copy_is_remembered(small, album, graph):
    second = album.with_name("second")
    shutil.copytree(album, second)
    small.annotate([album, second])
    small.confirm("zebra", album / "rocket.jpg")
    away = second.rename(album.with_name("away"))
    before = everything(graph)
    assert (small.status().missing, small.missing()) == (0, [])
    assert everything(graph) == before
    assert small.prune() == 0
    (album / "rocket.jpg").unlink()
    small.annotate(album)
    assert small.prune() == 0
    away.rename(second)
    assert small.annotate(second).added == 0
    assert small.search("zebra")[0].paths == (second / "rocket.jpg",)


def test_a_renamed_folder_leaves_no_offline_copy(small, album):
    small.annotate(album)
    renamed = album.rename(album.with_name("renamed"))
    small.annotate(renamed)
    (renamed / "cat.png").unlink()
    assert small.prune() == 1


def test_a_pruned_photo_still_teaches_and_returns_with_its_corrections(small, album, graph):
    cat, elsewhere = album / "cat.png", album.parent / "cat.png"
    small.annotate(album)
    small.teach("Chelsea", cat, instance=True)
    small.confirm("zebra", cat)
    cat.rename(elsewhere)
    assert small.prune() == 1
    small.undo()
    small.annotate(elsewhere)
    assert small.show(elsewhere).confirmed == ("Chelsea",)
    assert graph.read("MATCH (n:Pruned) RETURN n") == []

    mirrored = album / "mirrored.png"
    Image.open(elsewhere).transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(mirrored)
    elsewhere.unlink()
    small.annotate(album)
    assert small.prune(under=elsewhere) == 1
    small.infer()
    assert found(small, "Chelsea") == ["mirrored.png"]
    small.forget(elsewhere)
    assert graph.read("MATCH (n:Pruned|Correction) RETURN n") == []
