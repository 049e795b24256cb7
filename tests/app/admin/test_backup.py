"""A backup carries everything, and a restore overwrites nothing."""

import gzip
import os

import pytest

from petrilens import Library, PetrilensError

BY_HAND = "MATCH (cat:Concept {name: 'cat'}) RETURN cat.born, cat.nap, cat.home"


def everything(library, album):
    return (
        [list(library.search(query, min_truth=0)) for query in ("animal", "not cat", "Tom")],
        [library.show(photo, min_truth=0) for photo in sorted(album.glob("[cr][ao][tc]*"))],
        library.explain(album / "cat.png", "animal"),
        library.knowledge(),
        library.status().exclude,
        library.cypher(BY_HAND),
    )


def test_a_restore_is_identical_even_after_one_that_was_cut_short(
    annotated, album, graph, tmp_path
):
    annotated.forget(album / "coffee.png")
    annotated.annotate(album, exclude=["private"])
    annotated.teach("Tom", album / "cat.png", instance=True)
    annotated.reject("rocket", album / "rocket.jpg")
    graph.write(
        "MATCH (cat:Concept {name: 'cat'}) SET cat.born = date('2020-02-29'), "
        "cat.nap = duration('PT3H'), cat.home = point({latitude: 1, longitude: 2})"
    )
    file, before = tmp_path / "library.backup", everything(annotated, album)
    assert annotated.backup(file) == 2
    assert os.name != "posix" or file.stat().st_mode & 0o077 == 0
    with pytest.raises(PetrilensError, match="never overwrites"):
        annotated.restore(file)

    graph.write("MATCH (n) DETACH DELETE n")
    graph.write("CREATE (:Concept {name: 'theirs'})")

    def crash(task, done, total):
        if task == "Restoring relationships":
            raise KeyboardInterrupt

    with Library(tmp_path / "new", progress=crash) as cut, Library(tmp_path / "new") as new:
        with pytest.raises(PetrilensError, match="no photos to put in its place"):
            new.backup(file)
        with pytest.raises(KeyboardInterrupt):
            cut.restore(file)
        with pytest.raises(PetrilensError, match="restore FILE` again"):
            new.search("cat")
        assert new.restore(file) == 2
        assert everything(new, album) == before
        assert new.annotate(album).added == 0
        assert new.undo().action == "reject"
    assert len(graph.read("MATCH (n:Concept {name: 'theirs'}) RETURN n")) == 1


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"no backup", "is no backup"),
        (gzip.compress(b"[1, 2]\n"), "is no backup"),
        (gzip.compress(b'{"kind": "petrilens backup", "meta": {"format": 1}}\n'), "damaged"),
        (gzip.compress(b'{"kind": "petrilens backup", "meta": {"format": 99}}\n'), "Upgrade"),
    ],
    ids=["text", "other JSON", "cut short", "newer"],
)
def test_a_bad_backup_changes_nothing(library, graph, tmp_path, content, complaint):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(PetrilensError, match=complaint):
        library.restore(tmp_path / "file")
    assert graph.read("MATCH (n) RETURN n") == []
