"""`annotate` on a folder that lives: moves, copies, edits, drives that vanish, and crashes."""

import hashlib
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from math import prod

import pytest
from library_answers import found, truth
from photo_files import add_comment, exif, saved, stored_forms
from PIL import Image

from petrilens import Library, PetrilensError, PhotoId

SIDECAR = """<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:subject><rdf:Bag><rdf:li>{}</rdf:li><rdf:li>Zorblat</rdf:li></rdf:Bag></dc:subject>
</rdf:Description></rdf:RDF></x:xmpmeta>"""


def mirror(photo):
    Image.open(photo).transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(photo)


def checksums(folder):
    return {path: hashlib.sha256(path.read_bytes()).digest() for path in folder.iterdir()}


def test_photos_are_found_shown_and_explained_and_the_graph_decides(library, album, graph):
    graph.write("CREATE (:Concept {name: 'cat'})-[:IS_A]->(:Photo {id: 'theirs'})")
    before, cat = checksums(album), album / "cat.png"
    library.annotate(album)
    assert found(library, "animals") == ["cat.png"]
    shown = library.show(cat)
    assert (shown.width, shown.height) == (451, 300)
    assert {region.concept for region in shown.regions} <= library.knowledge().concepts.keys()
    assert library.show(PhotoId(shown.id)) == shown
    assert library.labels(cat).max() == len(shown.regions) - 1
    animal = next(one for one in library.concepts() if one.name == "animal")
    assert animal.photos == 1

    explained = library.explain(cat, "animal")
    product = explained.steps[0].tokens[0] * prod(step.weight for step in explained.steps)
    assert product == pytest.approx(truth(library, cat, "animal"), abs=1e-4)
    assert library.infer().changed == 0

    library.cypher("MATCH ()-[arc:IS_A]->(:Petrilens {name: 'animal'}) DELETE arc", write=True)
    assert library.explain(cat, "animal").stale
    library.cypher("MATCH (a:Annotation {concept: 'cat'}) DETACH DELETE a", write=True)
    assert library.infer().changed >= 1
    assert (found(library, "animal"), found(library, "cat")) == ([], ["cat.png"])

    assert checksums(album) == before
    foreign = graph.read(
        "MATCH (n:!Petrilens) RETURN properties(n) AS n, COUNT { (n)--() } AS arcs"
    )
    assert foreign == [{"n": {"name": "cat"}, "arcs": 1}, {"n": {"id": "theirs"}, "arcs": 1}]


def test_moves_copies_and_duplicates_need_no_second_look(library, album):
    shutil.copy(album / "cat.png", album / "twin.png")
    (album / "broken.jpg").write_bytes(b"\xff\xd8\xff no photo")
    first = library.annotate(album)
    assert (first.added, first.unchanged) == (3, 1)
    assert [one.path.name for one in first.skipped] == ["broken.jpg"]
    library.confirm("zebra", album / "rocket.jpg")

    moved = album.rename(album.with_name("moved"))
    (moved / "rocket.jpg").rename(moved / "swap")
    (moved / "coffee.png").rename(moved / "rocket.jpg")
    (moved / "swap").rename(moved / "coffee.png")
    second = library.annotate(moved)
    assert (second.added, second.moved) == (0, 4)
    assert library.search("cat")[0].paths == (moved / "cat.png", moved / "twin.png")
    assert found(library, "zebra") == ["coffee.png"]
    assert (library.status().photos, library.status().missing) == (3, 0)


def test_all_eight_orientations_give_the_same_regions_and_masks(library, album, tmp_path):
    cat, folder = Image.open(album / "cat.png").convert("RGB"), tmp_path / "turned"
    for orientation, stored in stored_forms(cat):
        saved(folder / f"{orientation}.tif", stored, "TIFF", exif=exif(orientation))
    assert library.annotate(folder).added == 8
    shown = [library.show(photo) for photo in folder.iterdir()]
    assert {(one.width, one.height) for one in shown} == {cat.size}
    assert len({tuple((r.concept, r.box) for r in one.regions) for one in shown}) == 1
    truths = [[region.truth for region in one.regions] for one in shown]
    assert truths == [pytest.approx(truths[0], abs=1e-4)] * 8
    masks = library.export_masks(tmp_path / "masks").written
    assert len({mask.read_bytes() for mask in masks}) == 1
    assert Image.open(masks[0]).size == cat.size


def test_odd_entries_and_the_librarys_own_files_do_no_harm(graph, album):
    try:
        cat = (album / "cat.png").rename(album / os.fsdecode(b"caf\xe9.png"))
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    (album / "dangling.jpg").symlink_to("nowhere")
    (album / "loop").symlink_to(".")
    saved(album / "library" / "thumbnails" / "own.jpg")
    with Library(album / "library") as library:
        done = library.annotate(album)
        assert (done.added, [one.path.name for one in done.skipped]) == (3, ["dangling.jpg"])
        assert [match.path for match in library.search("cat")] == [cat]
        assert library.export_xmp(query="cat", create=True).written == (
            cat.with_suffix(".png.xmp"),
        )
        assert library.forget(cat) == 1


def test_an_unplugged_drive_loses_nothing(annotated, album):
    annotated.confirm("zebra", album / "rocket.jpg")
    away = album.rename(album.with_name("away"))
    with pytest.raises(PetrilensError, match="drive is connected"):
        annotated.annotate(album)
    album.mkdir()  # The empty mount point.
    assert annotated.annotate(album).missing == 3
    assert (annotated.status().photos, found(annotated, "zebra")) == (3, ["rocket.jpg"])
    album.rmdir()
    away.rename(album)
    assert (annotated.annotate(album).unchanged, annotated.missing()) == (3, [])
    assert annotated.show(album / "rocket.jpg").confirmed == ("zebra",)


def test_a_run_with_nothing_to_look_at_needs_no_model(annotated, album, monkeypatch):
    monkeypatch.setattr("petrilens.ingest.intake.Extractor", None)
    monkeypatch.setattr("petrilens.reason.annotator.current_reasoning", None)
    (album / "broken.jpg").write_bytes(b"\xff\xd8\xff no photo")
    (album / "cat.png").rename(album / "renamed.png")
    done = annotated.annotate(album)
    assert (done.added, done.unchanged, len(done.skipped)) == (0, 3, 1)


def test_new_metadata_keeps_corrections_and_an_edit_leaves_nothing_stale(annotated, album):
    rocket = album / "rocket.jpg"
    annotated.confirm("zebra", rocket)
    add_comment(rocket)
    mirror(album / "coffee.png")
    (album / "cat.png").write_bytes(b"overwritten")
    assert annotated.annotate(album).added == 2
    assert found(annotated, "cat") == []
    assert annotated.show(rocket).confirmed == ("zebra",)
    assert annotated.status().photos == 2

    original = rocket.read_bytes()
    shutil.copy(album / "coffee.png", rocket)
    annotated.annotate(album)
    assert found(annotated, "zebra") == []
    assert [(one.path, one.corrections) for one in annotated.missing()] == [(rocket, 1)]
    rocket.write_bytes(original)
    assert annotated.annotate(album).added == 0
    assert found(annotated, "zebra") == ["rocket.jpg"]
    annotated.undo()
    assert found(annotated, "zebra") == []


def test_missing_photos_stay_until_pruned_and_exclusions_are_remembered(library, album):
    assert library.annotate(album, exclude=["coffee.*"]).added == 2
    assert library.annotate(album).added == 0
    hidden = (album / "cat.png").rename(album.parent / "cat.png")
    assert library.annotate(album).missing == 1
    assert found(library, "cat") == ["cat.png"]
    listed = library.missing()
    hidden.rename(album / "cat.png")
    assert library.prune(listed) == 0
    (album / "cat.png").unlink()
    assert (library.status().missing, library.prune(), library.status().photos) == (1, 1, 1)
    assert library.annotate(album, unexclude=["coffee.*"]).added == 1


def test_stale_records_are_extracted_again_with_the_users_word(annotated, album, graph):
    annotated.reject("cat", album / "cat.png")
    graph.write("MATCH (photo:Photo)-[:HAS_CORRECTION]->() SET photo.sources = ['embeddings=0']")
    assert annotated.annotate(album).added == 1
    assert found(annotated, "cat") == []
    assert annotated.annotate(album).added == 0


def test_keywords_are_the_users_word_until_the_user_says_otherwise(annotated, album):
    rocket, sidecar = album / "rocket.jpg", album / "rocket.jpg.xmp"
    sidecar.write_text(SIDECAR.format("Lions"))
    assert annotated.annotate(album).added == 0
    assert (found(annotated, "lion"), found(annotated, "wild cat")) == (["rocket.jpg"], [])
    assert annotated.status().corrections == 0
    sidecar.write_text(SIDECAR.format("tiger"))
    annotated.annotate(album)
    assert (found(annotated, "lion"), found(annotated, "tiger")) == ([], ["rocket.jpg"])
    annotated.reject("tiger", rocket)
    assert found(annotated, "tiger") == []
    annotated.teach("zorblat")
    assert truth(annotated, rocket, "zorblat") == 1


def test_forget_leaves_nothing_and_the_photo_stays_out(annotated, album, graph):
    cat = album / "cat.png"
    annotated.confirm("zebra", cat)
    photo = annotated.show(cat).id
    thumbnail = annotated.folder / "thumbnails" / f"{photo}-256.jpg"
    thumbnail.parent.mkdir()
    thumbnail.touch()
    assert annotated.forget(cat) == 1
    everything = str(graph.read("MATCH (n) WHERE NOT n:Concept RETURN labels(n), properties(n)"))
    assert not any(trace in everything for trace in (photo, "cat.png", "Change", "Correction"))
    assert cat.exists() and not thumbnail.exists()
    shutil.copy(cat, album / "copy.png")
    again = annotated.annotate(album)
    assert (again.added, again.forgotten) == (0, 2)
    assert annotated.annotate(cat).added == 1

    assert annotated.forget(album) == 3
    assert annotated.annotate(album.parent).added == 0
    assert annotated.annotate(album).added == 3
    with pytest.raises(PetrilensError, match="neither in the library nor on disk"):
        annotated.forget(album / "typo.png")


def test_ctrl_c_keeps_whole_photos_and_the_next_run_carries_on(library, album, graph):
    activities = []

    def interrupt(task, done, total):
        activities.extend(library.activity())
        if task == "Annotating" and done == 1:
            raise KeyboardInterrupt

    with Library(library.folder, progress=interrupt) as other, pytest.raises(KeyboardInterrupt):
        other.annotate(album)
    assert activities and not library.activity()
    assert found(library, "cat") == ["cat.png"]
    assert library.annotate(album).added == 2


KILLED_IN_A_COMMIT = """
import sys, psutil, petrilens
from petrilens.kb.store import annotations
annotations.write = lambda *_: psutil.Process().kill()
petrilens.Library(sys.argv[1]).annotate(sys.argv[2])
"""


def test_a_kill_inside_a_commit_leaves_no_half_photo_and_no_lock(library, album, graph):
    killed = subprocess.run([sys.executable, "-c", KILLED_IN_A_COMMIT, library.folder, album])
    assert killed.returncode not in (0, 1)
    assert graph.read("MATCH (n:Photo|Region|File|Annotation) RETURN n") == []
    assert library.activity() == []
    assert library.annotate(album).added == 3


def test_two_annotates_and_a_teach_at_once_end_as_if_in_turn(library, album, graph):
    with ThreadPoolExecutor(3) as pool, Library(library.folder) as second:
        jobs = [pool.submit(one.annotate, album) for one in (library, second)]
        jobs.append(pool.submit(second.teach, "launch pad"))
        for job in jobs:
            job.result()
    assert (library.status().photos, library.infer().changed) == (3, 0)
    assert graph.read("MATCH (file:File) RETURN count(*) AS files") == [{"files": 3}]
