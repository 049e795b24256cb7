import gc
import random
from pathlib import Path

import pytest

from petrilens.kb.store.archive import KIND, read_archive, write_archive

BATCHES = [{"nodes": [random.Random(seed).randbytes(50_000)]} for seed in range(9)]


def test_what_was_written_is_read(tmp_path):
    with (tmp_path / "backup").open("wb") as file:
        write_archive(file, {"nodes": 9}, BATCHES)
    assert list(read_archive(tmp_path / "backup")) == [{"kind": KIND, "nodes": 9}, *BATCHES]


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_a_full_disk_gives_one_error_and_no_more():
    with pytest.raises(OSError, match="space"), Path("/dev/full").open("wb") as file:
        write_archive(file, {}, BATCHES)
    gc.collect()
