"""Threads, and a real Dask scheduler with worker processes on loopback."""

import os
import socket
from pathlib import Path

import psutil
import pytest

from petrilens import Library
from petrilens.errors import PetrilensError, UnreadablePhotoError
from petrilens.loader.landscapes import generate_landscapes
from petrilens.parallel.runner import Runner
from petrilens.parallel.threads import IN_FLIGHT_PER_THREAD, cores


def make_halve():
    """A local function travels by value, so the workers need not import this file."""

    def halve(number):
        if number % 7 == 3:
            raise UnreadablePhotoError("odd one")
        return number / 2

    return halve


def comparable(results):
    return [(item, repr(result)) for item, result in results]


@pytest.fixture(scope="module")
def cluster():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, memory_limit=0
    ) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def landscapes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("landscapes")
    generate_landscapes(folder, 6, seed=1)
    return folder


def kill_a_worker(cluster):
    """Its nanny starts another."""
    psutil.Process(next(iter(cluster.workers.values())).pid).kill()


def killing(cluster, at_task):
    """A progress callback that kills a worker after the first photo of a task."""

    def progress(task, done, total):
        if (task, done) == (at_task, 1):
            progress.killed = True
            kill_a_worker(cluster)

    progress.killed = False
    return progress


def test_results_keep_their_order_and_an_unreadable_photo_is_one_of_them():
    results = list(Runner().map(make_halve(), range(50)))
    assert [item for item, _ in results] == list(range(50))
    assert results[4][1] == 2
    assert isinstance(results[3][1], UnreadablePhotoError)


def test_work_in_flight_is_bounded():
    items = iter(range(100_000))
    results = Runner().map(abs, items)
    next(results)
    assert next(items) <= cores() * IN_FLIGHT_PER_THREAD
    results.close()


def test_any_other_error_ends_the_run():
    with pytest.raises(ZeroDivisionError):
        list(Runner().map(lambda number: 1 / number, range(5)))


@pytest.mark.server
def test_a_cluster_gives_the_local_results_though_a_worker_is_killed(cluster):
    results = []
    for result in Runner(cluster.scheduler_address).map(make_halve(), range(60)):
        results.append(result)
        if len(results) == 10:
            kill_a_worker(cluster)
    assert comparable(results) == comparable(Runner().map(make_halve(), range(60)))


@pytest.mark.server
def test_workers_that_cannot_see_the_photos_are_an_error(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # A relative path is there for this process alone.
    Path("only-here.jpg").touch()
    runner = Runner(cluster.scheduler_address)
    with pytest.raises(PetrilensError, match=r"cannot see only-here\.jpg"):
        list(runner.map(os.stat, [Path("only-here.jpg")]))
    [(_, result)] = runner.map(os.stat, [tmp_path / "nowhere.jpg"])
    assert isinstance(result, UnreadablePhotoError)


def test_a_scheduler_that_is_down_is_one_line(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("petrilens.parallel.cluster.CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(PetrilensError, match="No Dask scheduler answers"):
            list(Runner(f"tcp://127.0.0.1:{closed.getsockname()[1]}").map(abs, [1]))


@pytest.mark.model
def test_annotating_on_a_cluster_equals_annotating_here(cluster, library, album):
    progress = killing(cluster, "Annotating")
    with Library(library.folder, progress=progress) as remote:
        assert remote.annotate(album, scheduler=cluster.scheduler_address).added == 3
    there = [library.show(photo, min_truth=0) for photo in sorted(album.iterdir())]
    assert library.annotate(album, again=True).added == 3
    assert [library.show(photo, min_truth=0) for photo in sorted(album.iterdir())] == there
    assert progress.killed


def test_loading_on_a_cluster_equals_loading_here(cluster, library, landscapes, monkeypatch):
    monkeypatch.chdir(landscapes.parent)  # The workers have another working folder.
    progress = killing(cluster, "Looking at photos")
    with Library(library.folder, progress=progress) as remote:
        remote.load(landscapes.name, classic=True, scheduler=cluster.scheduler_address)
    there = library.knowledge()
    library.load(landscapes, classic=True)
    assert library.knowledge() == there
    assert progress.killed


@pytest.mark.server
def test_evaluating_on_a_cluster_equals_evaluating_here(cluster, landscapes, tmp_path):
    progress, options = killing(cluster, "Scoring fold 1 of 2"), {"folds": 2, "classic": True}
    remote = Library(tmp_path, progress=progress)
    there = remote.evaluate(landscapes, scheduler=cluster.scheduler_address, **options)
    assert there == Library(tmp_path).evaluate(landscapes, **options)
    assert progress.killed
