"""A backup carries everything, and a restore overwrites nothing."""

import gzip
import os
import random

import pytest

from petrilens import Library, PetrilensError
from petrilens.errors import DamagedStoreError
from petrilens.kb.server.managed import ManagedServer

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


@pytest.mark.model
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


@pytest.mark.server
def test_a_backup_from_a_full_disk_replaces_a_damaged_store(tmp_path, warnings):
    """One story, since each start of Neo4j takes seconds."""
    file, note = tmp_path / "backup", "MATCH (n:Note) RETURN n.text AS text"
    library = Library(tmp_path / "library", managed=True, warn=warnings.append)
    data = library.folder / "neo4j/data"

    def files():
        return {path: path.stat().st_mtime_ns for path in library.folder.rglob("*")}

    library.cypher("CREATE (:Petrilens:Note {text: 'kept'})", write=True)
    library.close()
    library.server.stop()
    before = files()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ManagedServer, "_has_room", lambda self: self.status().folder != data.parent)
        library.backup(file)
    assert files() == before

    records = data / "databases/neo4j/neostore.propertystore.db"
    whole = records.read_bytes()
    records.write_bytes(whole[:80_000] + random.Random(0).randbytes(len(whole) - 80_000))
    with pytest.raises(DamagedStoreError, match=r"is damaged .* `petrilens restore FILE`"):
        library.backup(tmp_path / "another")
    library.restore(file)
    assert library.cypher(note) == [{"text": "kept"}]
    [aside] = data.parent.glob("damaged-*")
    assert (aside / records.relative_to(data)).exists()
    assert str(aside) in warnings[0]
    library.close()
    library.server.stop()
