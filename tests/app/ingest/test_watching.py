"""`annotate` with no path, and `--watch`."""

import queue
import shutil
import threading
import time

import pytest
from photo_files import encoded, noise, saved
from video_files import video

from petrilens.errors import UsageError
from petrilens.ingest import watching

pytestmark = pytest.mark.model


def names(library):
    return sorted(match.path.name for match in library.photos())


def test_with_no_path_it_scans_what_it_was_given_before(small, tmp_path, warnings):
    base = tmp_path.resolve()
    with pytest.raises(UsageError, match="Name one"):
        small.annotate()
    for seed, name in enumerate(["a/1.jpg", "a/private/2.jpg", "b/3.jpg", "c/4.jpg", "c/5.jpg"]):
        saved(base / name, noise(seed=seed))
    (base / "a" / "new").mkdir()
    video(base / "a" / "new" / "6.mov", [noise()])  # Its photo is still to come.
    small.annotate([base / "a", base / "b", base / "c" / "4.jpg"], quick=True)
    assert small.folders() == [base / "a", base / "b"] and "6.mov" in names(small)
    small.forget(base / "a" / "private")
    saved(base / "a" / "new" / "6.jpg", noise(seed=6))
    saved(base / "c" / "4.jpg", noise(seed=7))
    shutil.rmtree(base / "b")
    done = small.annotate(quick=True)
    assert (done.added, done.forgotten, done.missing) == (2, 1, 1)
    assert names(small) == ["1.jpg", "3.jpg", "4.jpg", "6.jpg"] and "not there" in warnings[-1]
    small.prune(under=base / "b")
    assert small.folders() == [base / "a"]


def test_a_watch_waits_for_a_copy_and_follows_moves(small, tmp_path, monkeypatch):
    monkeypatch.setattr(watching, "QUIET_SECONDS", 0.7)
    folder, results, stop = tmp_path.resolve() / "photos", queue.Queue(), threading.Event()
    saved(folder / "old" / "first.jpg", noise(seed=1))
    options = {"quick": True, "watch": True, "stop": stop, "on_scan": results.put}
    thread = threading.Thread(target=small.annotate, args=[folder], kwargs=options)
    thread.start()

    def next_with(what):
        while not getattr(done := results.get(timeout=120), what):
            assert not done.skipped
        return done

    try:
        next_with("added")
        data = encoded(noise(256, 256))
        (folder / "new").mkdir()
        with (folder / "new" / "slow.jpg").open("wb", buffering=0) as file:
            for start in range(0, len(data), len(data) // 30):
                file.write(data[start : start + len(data) // 30])
                time.sleep(0.04)
        assert next_with("added").added == 1
        assert not small.show(folder / "new" / "slow.jpg").missing
        (folder / "old").rename(folder / "new" / "older")
        next_with("moved")
    finally:
        stop.set()
        thread.join()
    assert sorted(match.paths for match in small.photos()) == [
        (folder / "new" / "older" / "first.jpg",),
        (folder / "new" / "slow.jpg",),
    ]
