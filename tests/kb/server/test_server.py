import hashlib
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest
import yaml
from repository import ROOT

from petrilens.errors import DatabaseError, DownloadError
from petrilens.kb.server import jars
from petrilens.kb.server.connection import Graph, connect
from petrilens.kb.server.home import Home
from petrilens.kb.server.managed import ManagedServer

START = (
    "import sys, pathlib; from petrilens.kb.server.managed import ManagedServer;"
    "print(ManagedServer(pathlib.Path(sys.argv[1])).start().uri)"
)


@pytest.fixture
def library(tmp_path, monkeypatch):
    monkeypatch.delenv("PETRILENS_NEO4J_URI", raising=False)
    folder = tmp_path / "Zoë's 100% 写真 (new)"
    yield folder
    ManagedServer(folder).stop()


def start_elsewhere(library):
    return subprocess.Popen([sys.executable, "-c", START, library], stdout=subprocess.PIPE)


def eventually(condition):
    for _ in range(2400):
        if value := condition():
            return value
        time.sleep(0.05)
    pytest.fail("it never happened")


def pieces(home):
    """The keeper, Java and the guard, once all three run."""
    keeper = psutil.Process(eventually(home.read_run).keeper)
    eventually(lambda: len(keeper.children()) >= 2)
    return [keeper, *keeper.children()]


def are_gone(processes):
    try:
        return all(not p.is_running() or p.status() == psutil.STATUS_ZOMBIE for p in processes)
    except psutil.NoSuchProcess:
        return False


def test_the_life_of_a_managed_server(library, tmp_path, monkeypatch):
    """One story, since each start of Neo4j takes seconds."""
    home = Home(library / "neo4j")
    assert not ManagedServer(library).status().running
    assert not library.exists()

    # Two commands started together share one server.
    other = start_elsewhere(library)
    graph = connect(library)
    assert other.communicate()[0].decode().strip() == graph.login.uri
    graph.write("CREATE (:Note {text: 'kept'})")

    # It is private.
    first = pieces(home)
    sockets = [c for process in first for c in process.net_connections("inet") if not c.raddr]
    assert [(c.laddr.ip.removeprefix("::ffff:"), c.laddr.port) for c in sockets] == [
        ("127.0.0.1", home.read_run().port)
    ]
    for process in first:
        assert graph.login.password not in repr((process.cmdline(), process.environ()))
    if os.name == "posix":
        assert library.stat().st_mode & 0o777 == 0o700
        assert home.password.stat().st_mode & 0o777 == 0o600
    with pytest.raises(DatabaseError, match="import_from_file_urls"):
        graph.read("LOAD CSV FROM $url AS row RETURN row", url=home.record.as_uri())

    # A copy of the library does not take this server for its own.
    (tmp_path / "copy/neo4j").mkdir(parents=True)
    shutil.copy(home.record, tmp_path / "copy/neo4j")
    assert not ManagedServer(tmp_path / "copy").stop()

    # After a crash and the loss of the password, the same connection finds its data again.
    home.java().kill()
    home.password.unlink()
    eventually(lambda: are_gone(first))
    monkeypatch.setenv("PETRILENS_IDLE_SECONDS", "2")
    assert graph.read("MATCH (n:Note) RETURN n.text AS text") == [{"text": "kept"}]

    # An open connection keeps it up, and without one it stops.
    second = pieces(home)
    time.sleep(3.5)
    assert ManagedServer(library).status().running
    graph.close()
    eventually(lambda: are_gone(second))
    assert not ManagedServer(library).status().running


def test_java_does_not_outlive_a_killed_keeper(library):
    command = start_elsewhere(library)
    processes = pieces(Home(library / "neo4j"))
    command.kill()
    command.communicate()
    processes[0].kill()
    eventually(lambda: are_gone(processes))


def test_a_library_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(DatabaseError, match="--library"):
        ManagedServer(tmp_path / "file").start()


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


def test_each_failure_is_one_line_that_names_the_fix(neo4j_env, closed_port):
    for change, text, fix in [
        ({"password": "wrong"}, "RETURN 1", "PETRILENS_NEO4J_PASSWORD"),
        ({"database": "absent"}, "RETURN 1", "PETRILENS_NEO4J_DATABASE"),
        ({"uri": f"bolt://127.0.0.1:{closed_port}"}, "RETURN 1", "Cannot reach"),
        ({"uri": f"http://127.0.0.1:{closed_port}"}, "RETURN 1", "bolt://"),
        ({}, "CREATE ()", "--write"),
        ({}, "MATCH (n\nRETURN n", "line 2"),
    ]:
        with (
            pytest.raises(DatabaseError, match=fix) as caught,
            Graph(replace(neo4j_env, **change)) as graph,
        ):
            graph.read(text)
        assert "\n" not in str(caught.value)


def test_a_failed_transaction_leaves_nothing(graph):
    def work(transaction):
        transaction.run("CREATE ()").consume()
        raise FileNotFoundError

    with pytest.raises(FileNotFoundError):
        graph.transact(work)
    assert [record["n"] for record in graph.stream("MATCH (n) RETURN count(n) AS n")] == [0]


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A repository of three small jars."""
    root = tmp_path / "mirror"
    root.mkdir()
    locked = []
    for name in "abc":
        data = name.encode() * 100_000
        (root / f"{name}.jar").write_bytes(data)
        locked.append(jars.Jar(f"{name}.jar", len(data), hashlib.sha256(data).hexdigest()))
    handler = partial(SimpleHTTPRequestHandler, directory=root)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv(jars.MIRROR, f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield root, locked
        server.shutdown()


def test_a_download_is_verified_and_resumes(mirror, tmp_path):
    root, locked = mirror
    cache = tmp_path / "cache"
    jars.fetch(locked[:1], cache)
    (root / "a.jar").unlink()
    (root / "b.jar").write_bytes(b"x" * 100_000)
    with pytest.raises(DownloadError, match=r"b\.jar does not have its pinned SHA-256"):
        jars.fetch(locked, cache)
    assert not list(cache.glob("b.jar*"))

    (root / "b.jar").write_bytes(b"b" * 100_000)
    (cache / "b.jar.part").write_bytes(b"left by a killed command")
    reports = []
    jars.fetch(locked, cache, lambda _, done, total: reports.append((done, total)))
    assert (cache / "b.jar").read_bytes() == b"b" * 100_000
    assert reports[-1] == (300_000, 300_000)


def test_no_network(tmp_path, monkeypatch, closed_port):
    monkeypatch.setenv(jars.MIRROR, f"http://127.0.0.1:{closed_port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with pytest.raises(DownloadError, match="cannot be reached"):
        jars.fetch(jars.locked_jars(), tmp_path)


def test_compose_is_private():
    text = (ROOT / "docker-compose.yml").read_text(encoding="utf-8")
    service = yaml.safe_load(text)["services"]["neo4j"]
    assert all(port.startswith("127.0.0.1:") for port in service["ports"])
    assert "${PETRILENS_NEO4J_PASSWORD:?" in service["environment"]["NEO4J_AUTH"]


def test_a_full_disk_is_named_before_java_starts(library, monkeypatch):
    monkeypatch.setattr("petrilens.kb.server.managed.LEAST_FREE_BYTES", 2**70)
    with pytest.raises(DatabaseError, match="is full"):
        ManagedServer(library).start()
    assert not ManagedServer(library).status().running
