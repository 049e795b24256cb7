import random
import socket

import pytest
from file_server import file_server

from petrilens.cache.downloads import Origin, download
from petrilens.errors import DownloadError
from petrilens.vision.checkpoints import Checkpoint

SIZE = 1_000_000


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with file_server({name: random.Random(name).randbytes(SIZE) for name in "abc"}) as server:
        server.origin = Origin(server.url, "the files", "Try again.")
        yield server


def test_a_file_takes_its_name_only_with_its_pinned_hash(server, tmp_path):
    download(server.origin, server.pins[:1], tmp_path)
    del server.files["a"]
    right, server.files["b"] = server.files["b"], b"x" * SIZE
    with pytest.raises(DownloadError, match="b does not have its pinned SHA-256"):
        download(server.origin, server.pins, tmp_path)
    assert not list(tmp_path.glob("b*"))

    server.files["b"] = right
    (tmp_path / "b.part").write_bytes(b"garbled after a killed command left it")
    reports = []
    download(server.origin, server.pins, tmp_path, lambda _, *counts: reports.append(counts))
    assert (tmp_path / "b").read_bytes() == right
    assert reports[-1] == (3 * SIZE, 3 * SIZE)


@pytest.mark.parametrize("has_ranges", [True, False])
def test_an_interrupted_download_resumes(server, tmp_path, has_ranges):
    server.drops_after, server.has_ranges = 200_000, has_ranges
    with pytest.raises(DownloadError, match="cannot be reached"):
        download(server.origin, server.pins[:1], tmp_path)
    kept = (tmp_path / "a.part").stat().st_size
    assert kept > (400_000 if has_ranges else 0)

    server.drops_after, server.requests = None, []
    download(server.origin, server.pins[:1], tmp_path)
    assert [request["Range"] for request in server.requests] == [f"bytes={kept}-"]
    assert (tmp_path / "a").read_bytes() == server.files["a"]
    assert not list(tmp_path.glob("*.part"))


def test_only_damaged_files_are_fetched_again(server, tmp_path):
    download(server.origin, server.pins, tmp_path)
    (tmp_path / "a").write_bytes(server.files["a"][:100])
    (tmp_path / "b").write_bytes(server.files["b"][::-1])
    (tmp_path / "checksums/c.json").write_bytes(b"\xff[")
    server.requests = []
    download(server.origin, server.pins, tmp_path)
    assert len(server.requests) == 2
    assert {name: (tmp_path / name).read_bytes() for name in "abc"} == server.files


def test_no_network(server, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        origin = Origin(f"http://127.0.0.1:{closed.getsockname()[1]}", "the files", "Try again.")
        with pytest.raises(DownloadError, match=r"cannot be reached .* Try again"):
            download(origin, server.pins, tmp_path)


def test_a_public_model_is_fetched_with_no_token_and_no_telemetry(server, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login me password hf_secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("HF_TOKEN", "hf_secret")
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    monkeypatch.setenv("PETRILENS_CACHE", str(tmp_path))
    path = Checkpoint("maker/model", "0" * 40, server.pins).fetch("b")
    assert path == tmp_path / "model/b"
    assert path.read_bytes() == server.files["b"]
    (request,) = server.requests
    assert set(request) == {"Host", "User-Agent", "Accept", "Accept-Encoding", "Connection"}
    assert request["User-Agent"].startswith("python-requests/")
