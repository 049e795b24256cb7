import json

import pytest

from petrilens.cache.built import load_built
from petrilens.errors import PetrilensError

CONTENT = [b"[1, 2]", b"[3, 4]"]


def load(folder, builds):
    def build():
        builds.append(None)
        return CONTENT

    return load_built(
        [folder / "a", folder / "b"], build, lambda path: json.loads(path.read_text())
    )


@pytest.mark.parametrize("damaged", [None, b"", b"[1,", b"[7, 2] "])
def test_a_damaged_file_is_built_again_once(tmp_path, damaged):
    builds = []
    load(tmp_path, builds)
    (tmp_path / "a").unlink()
    if damaged is not None:
        (tmp_path / "a").write_bytes(damaged)
    assert load(tmp_path, builds) == load(tmp_path, builds) == [[1, 2], [3, 4]]
    assert len(builds) == 2


@pytest.mark.parametrize(("first", "count"), [(CONTENT[0], 0), (b"[1,", 1)])
def test_files_with_no_recorded_hash_are_kept_if_they_load(tmp_path, first, count):
    (tmp_path / "a").write_bytes(first)
    (tmp_path / "b").write_bytes(CONTENT[1])
    builds = []
    assert load(tmp_path, builds) == [[1, 2], [3, 4]]
    assert len(builds) == count


def test_a_cache_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(PetrilensError, match="PETRILENS_CACHE"):
        load(tmp_path / "file", [])
