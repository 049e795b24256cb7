"""What can happen to a managed store. benchmarks/upgrade.py opens those of the first release."""

import shutil

import pytest
from server_processes import are_gone, eventually, pieces, start_elsewhere

from petrilens.errors import DamagedStoreError
from petrilens.kb.server import jars, store
from petrilens.kb.server.connection import connect
from petrilens.kb.server.home import Home
from petrilens.kb.server.transaction_logs import LogNotes, are_mixed

NOTES = "MATCH (n:Note) RETURN n.text AS text"


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture
def other_release(tmp_path, monkeypatch):
    """A cache with the locked jars, which are also in a folder that no lock names."""
    jars.install()
    locked, cache = jars.jar_folder(), tmp_path / "cache"
    (other := cache / "neo4j-000000000000").mkdir(parents=True)
    (cache / locked.name).symlink_to(locked)
    for jar in locked.glob("*.jar"):
        (other / jar.name).symlink_to(jar)
    monkeypatch.setenv("PETRILENS_CACHE", str(cache))
    return other


@pytest.mark.server
def test_a_store_outlives_a_killed_first_start_an_upgrade_and_a_copy_over_it(
    library, other_release, tmp_path
):
    """One story, since each start of Neo4j takes seconds."""
    home, saved = Home(library / "neo4j"), tmp_path / "saved"
    command = start_elsewhere(library)
    processes = pieces(home)
    eventually((home.data / "databases/system/neostore").exists)
    for process in (command, *processes):
        process.kill()
    command.communicate()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jars, "jar_folder", lambda: other_release)
        with connect(library) as graph:
            graph.write("CREATE (:Note {text: 'saved'})")
    earlier = pieces(home)
    shutil.copytree(library, saved)
    jars.remove_other_releases()
    assert other_release.exists()

    with connect(library) as graph:
        assert are_gone(earlier[:2])
        assert not other_release.exists()
        assert graph.read(NOTES) == [{"text": "saved"}]
        graph.write("CREATE (:Note {text: 'later'})")
        processes = pieces(home)
        shutil.copytree(saved, library, dirs_exist_ok=True)
        eventually(lambda: are_gone(processes))
        assert contents(saved / "neo4j/data").items() <= contents(home.data).items()
        assert graph.read(NOTES) == [{"text": "saved"}]


def test_a_library_copied_over_an_unfinished_store_is_kept(tmp_path):
    home = Home(tmp_path)
    store.prepare(home)
    (log := home.data / "transactions/neo4j/neostore.transaction.db.0").parent.mkdir(parents=True)
    log.write_bytes(bytes(1_000_000))
    store.prepare(home)
    assert log.exists()


@pytest.mark.parametrize("rotations", [1, 2])
def test_the_newer_logs_that_a_copy_leaves_are_never_replayed(library, tmp_path, rotations):
    home = Home(library / "neo4j")
    (logs := home.data / "transactions/neo4j").mkdir(parents=True)
    notes = LogNotes(home)

    def grow(number):
        with (logs / f"neostore.transaction.db.{number}").open("ab") as log:
            log.write(bytes(100))
        notes.update()
        assert not are_mixed(home)

    grow(0)
    shutil.copytree(library, tmp_path / "saved")
    for number in range(rotations):
        grow(number)
        grow(number + 1)
        (logs / f"neostore.transaction.db.{number}").unlink()
    shutil.copytree(tmp_path / "saved", library, dirs_exist_ok=True)
    with pytest.raises(DamagedStoreError, match="two moments"):
        connect(library)
